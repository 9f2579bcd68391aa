"""The `dq-checks` command."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import Enum
from pathlib import Path
from typing import Annotated, Any

import typer
import yaml

from dq_checks.api import run_checks
from dq_checks.config import Settings, load_suite
from dq_checks.config.reusable import kinds_defined_in
from dq_checks.errors import ConfigError, DqChecksError
from dq_checks.report import terminal
from dq_checks.report.json import to_json
from dq_checks.report.json_schema import json_schema
from dq_checks.wording import counted

app = typer.Typer(
    help="Check data against expectations written in YAML.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, and so data
)


class Format(str, Enum):
    table = "table"
    json = "json"


Configs = Annotated[list[Path], typer.Argument(metavar="CONFIG...", help="YAML files, or folders of them.")]
Database = Annotated[
    str, typer.Option(metavar="PATH", help="A DuckDB file, a Parquet or CSV file, or a folder of those.")
]
Schema = Annotated[str | None, typer.Option(help="The schema of assets whose key has a single part.")]
Now = Annotated[str | None, typer.Option(metavar="ISO", help="The time of the run, in place of the clock's.")]
Select = Annotated[
    list[str] | None,
    typer.Option(help="ASSET, CHECK, ASSET:CHECK or tag:TAG, with * as a wildcard. May be repeated."),
]
HideValues = Annotated[bool, typer.Option("--hide-values", help="Treat every column as sensitive.")]


SkipUnsupported = Annotated[
    bool, typer.Option("--skip-unsupported", help="Leave out, and list, dbt tests that cannot be run here.")
]
Target = Annotated[str | None, typer.Option(help="The name of dbt's target.")]


def _yaml_mapping(text: str) -> dict[str, Any]:
    with suppress(yaml.YAMLError, ValueError):
        if isinstance(value := yaml.safe_load(text), dict):
            return value
    raise typer.BadParameter("must be a YAML mapping, such as '{limit: 5}'")


Vars = Annotated[
    dict[str, Any] | None, typer.Option(metavar="YAML", parser=_yaml_mapping, help="Values for dbt's var().")
]


@app.command()
def check(
    configs: Configs,
    database: Database,
    schema: Schema = None,
    now: Now = None,
    select: Select = None,
    hide_values: HideValues = False,
    skip_unsupported: SkipUnsupported = False,
    vars: Vars = None,
    target: Target = None,
    format: Annotated[Format, typer.Option(help="How to print the results.")] = Format.table,
) -> None:
    """Run checks. Exits 0 if nothing failed, 1 if a check failed or could not be evaluated, 2 if nothing ran."""
    with _refusals():
        dbt = _dbt_arguments(skip_unsupported, vars, target)
        report = run_checks(
            configs, database, schema=schema, now=now, select=select or (), hide_values=hide_values, **dbt
        )
    if format is Format.json:
        print(to_json(report))
    else:
        terminal.print_report(report)
    raise typer.Exit(0 if report.ok else 1)


@app.command()
def plan(
    configs: Configs,
    database: Database,
    schema: Schema = None,
    now: Now = None,
    select: Select = None,
    hide_values: HideValues = False,
    skip_unsupported: SkipUnsupported = False,
    vars: Vars = None,
    target: Target = None,
    times: Annotated[bool, typer.Option("--times", help="Add the time that each query took.")] = False,
) -> None:
    """Show the queries and the checks that each serves. They are run, since later ones depend on earlier ones."""
    with _refusals():
        dbt = _dbt_arguments(skip_unsupported, vars, target)
        report = run_checks(
            configs, database, schema=schema, now=now, select=select or (), hide_values=hide_values, **dbt
        )
    terminal.print_queries(report.queries, times)


@app.command()
def validate(
    configs: Configs, skip_unsupported: SkipUnsupported = False, vars: Vars = None, target: Target = None
) -> None:
    """Report every problem in a config, without a database."""
    with _refusals():
        suite = load_suite(configs, Settings(**_dbt_arguments(skip_unsupported, vars, target)))
    for advice in suite.advice:
        print(terminal.harmless(advice))
    terminal.print_not_run(suite.not_run)
    assets = {check.asset for check in suite.checks}
    print(f"Valid: {counted(len(suite.checks), 'check')} on {counted(len(assets), 'asset')}")


@app.command("list")
def list_checks(
    configs: Configs,
    select: Select = None,
    hide_values: HideValues = False,
    skip_unsupported: SkipUnsupported = False,
    vars: Vars = None,
    target: Target = None,
) -> None:
    """Show the checks of a config under the names that Dagster will use."""
    with _refusals():
        suite = load_suite(configs, Settings(hide_values=hide_values, **_dbt_arguments(skip_unsupported, vars, target)))
        terminal.print_checks(suite.selected(select or ()))
    terminal.print_not_run(suite.not_run)


@app.command()
def schema(
    configs: Annotated[list[Path] | None, typer.Argument(metavar="[CONFIG]...", help="Adds their own kinds.")] = None,
) -> None:
    """Print a JSON Schema with which editors complete and validate the YAML."""
    with _refusals():
        own_kinds = kinds_defined_in(configs) if configs else []
    print(json.dumps(json_schema(own_kinds), indent=1))


def _dbt_arguments(skip_unsupported: bool, vars: dict[str, Any] | None, target: str | None) -> dict[str, Any]:
    return {"skip_unsupported": skip_unsupported, "dbt_vars": vars, "dbt_target": target}


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except DqChecksError as error:
        for problem in map(str, error.problems) if isinstance(error, ConfigError) else [str(error)]:
            typer.echo(terminal.harmless(problem), err=True)
        raise typer.Exit(2) from None
