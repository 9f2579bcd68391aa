"""The `dq-checks` command."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from dq_checks.api import run_checks
from dq_checks.config import load_suite
from dq_checks.errors import ConfigError, DqChecksError
from dq_checks.report import terminal
from dq_checks.report.json import to_json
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
Database = Annotated[str, typer.Option(metavar="PATH", help="A DuckDB file.")]
Schema = Annotated[str | None, typer.Option(help="The schema of assets whose key has a single part.")]
Now = Annotated[str | None, typer.Option(metavar="ISO", help="The time of the run, in place of the clock's.")]
Select = Annotated[
    list[str] | None,
    typer.Option(help="ASSET, CHECK, ASSET:CHECK or tag:TAG, with * as a wildcard. May be repeated."),
]
HideValues = Annotated[bool, typer.Option("--hide-values", help="Treat every column as sensitive.")]


@app.command()
def check(
    configs: Configs,
    database: Database,
    schema: Schema = None,
    now: Now = None,
    select: Select = None,
    hide_values: HideValues = False,
    format: Annotated[Format, typer.Option(help="How to print the results.")] = Format.table,
) -> None:
    """Run checks. Exits 0 if nothing failed, 1 if a check failed or could not be evaluated, 2 if nothing ran."""
    with _refusals():
        report = run_checks(configs, database, schema=schema, now=now, select=select or (), hide_values=hide_values)
    if format is Format.json:
        print(to_json(report))
    else:
        terminal.print_report(report)
    raise typer.Exit(0 if report.ok else 1)


@app.command()
def validate(configs: Configs) -> None:
    """Report every problem in a config, without a database."""
    with _refusals():
        suite = load_suite(configs)
    for advice in suite.advice:
        print(terminal.harmless(advice))
    assets = {check.asset for check in suite.checks}
    print(f"Valid: {counted(len(suite.checks), 'check')} on {counted(len(assets), 'asset')}")


@app.command("list")
def list_checks(configs: Configs, select: Select = None, hide_values: HideValues = False) -> None:
    """Show the checks of a config under the names that Dagster will use."""
    with _refusals():
        terminal.print_checks(load_suite(configs, hide_values=hide_values).selected(select or ()))


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except DqChecksError as error:
        problems: Sequence[object] = error.problems if isinstance(error, ConfigError) else [error]
        for problem in problems:
            typer.echo(terminal.harmless(problem), err=True)
        raise typer.Exit(2) from None
