"""The commands that start from a config."""

import json
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from dq_checks.api import instant, run_checks
from dq_checks.cli.common import (
    Configs,
    Database,
    HideValues,
    Html,
    Now,
    Plugins,
    Schema,
    Select,
    SkipUnsupported,
    Target,
    Vars,
    dbt_arguments,
    working,
    write_page,
)
from dq_checks.config import Settings, load_suite
from dq_checks.config.reusable import kinds_defined_in
from dq_checks.engines.duckdb import LOCK_WAIT_SECONDS
from dq_checks.errors import DqChecksError
from dq_checks.expectations.plugins import load_entry_points
from dq_checks.plain import harmless
from dq_checks.profiles import profile
from dq_checks.report import terminal
from dq_checks.report.json import to_json
from dq_checks.report.json_schema import json_schema
from dq_checks.report.junit import to_junit
from dq_checks.wording import counted


class Format(StrEnum):
    table = "table"
    json = "json"
    junit = "junit"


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
    plugin: Plugins = None,
    format: Annotated[Format, typer.Option(help="How to print the results.")] = Format.table,
    baseline: Annotated[
        list[Path] | None, typer.Option(help="Earlier JSON output, or a folder of it. May be repeated.")
    ] = None,
    html: Html = None,
    profiles: Annotated[bool, typer.Option(help="With --html, also profile the checked tables.")] = True,
    lock_wait: Annotated[
        float, typer.Option(min=0, help="Seconds to wait for a locked DuckDB file.")
    ] = LOCK_WAIT_SECONDS,
    query_timeout: Annotated[
        float | None, typer.Option(min=0.001, help="Seconds after which a query is stopped.")
    ] = None,
) -> None:
    """Run checks. Exits 0 if nothing failed, 1 if a check failed or could not be evaluated, 2 if nothing ran."""
    with working("Checking", plugin):
        settings = {"schema": schema, "hide_values": hide_values, **dbt_arguments(skip_unsupported, vars, target)}
        report = run_checks(
            configs,
            database,
            now=now,
            select=select or (),
            baseline=baseline or (),
            lock_wait=lock_wait,
            query_timeout=query_timeout,
            **settings,
        )
    if format is Format.table:
        terminal.print_report(report)
    else:
        print(to_json(report) if format is Format.json else to_junit(report))
    found = None
    if (
        html
        and profiles
        and (assets := dict.fromkeys(r.asset for r in report.results if r.rows_evaluated is not None or r.ok))
    ):
        with working("Profiling"), suppress(DqChecksError):  # the results are worth a page without the profiles too
            found = profile(database, assets, config=configs, **settings)
    write_page(html, report, found, instant(now))
    raise typer.Exit(0 if report.ok else 1)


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
    plugin: Plugins = None,
    times: Annotated[bool, typer.Option("--times", help="Add the time that each query took.")] = False,
) -> None:
    """Show the queries and the checks that each serves. They are run, since later ones depend on earlier ones."""
    with working("Checking", plugin):
        dbt = dbt_arguments(skip_unsupported, vars, target)
        report = run_checks(
            configs, database, schema=schema, now=now, select=select or (), hide_values=hide_values, **dbt
        )
    terminal.print_queries(report.queries, times)


def validate(
    configs: Configs,
    skip_unsupported: SkipUnsupported = False,
    vars: Vars = None,
    target: Target = None,
    plugin: Plugins = None,
) -> None:
    """Report every problem in a config, without a database."""
    with working("Reading", plugin):
        suite = load_suite(configs, Settings(**dbt_arguments(skip_unsupported, vars, target)))
    for advice in suite.advice:
        print(harmless(advice))
    terminal.print_not_run(suite.not_run)
    assets = {check.asset for check in suite.checks}
    print(f"Valid: {counted(len(suite.checks), 'check')} on {counted(len(assets), 'asset')}")


def list_checks(
    configs: Configs,
    select: Select = None,
    hide_values: HideValues = False,
    skip_unsupported: SkipUnsupported = False,
    vars: Vars = None,
    target: Target = None,
    plugin: Plugins = None,
) -> None:
    """Show the checks of a config under the names that Dagster will use."""
    with working("Reading", plugin):
        suite = load_suite(configs, Settings(hide_values=hide_values, **dbt_arguments(skip_unsupported, vars, target)))
        terminal.print_checks(suite.selected(select or ()))
    terminal.print_not_run(suite.not_run)


def schema(
    configs: Annotated[list[Path] | None, typer.Argument(metavar="[CONFIG]...", help="Adds their own kinds.")] = None,
    plugin: Plugins = None,
) -> None:
    """Print a JSON Schema with which editors complete and validate the YAML."""
    with working("Reading", plugin):
        load_entry_points()
        own_kinds = kinds_defined_in(configs) if configs else []
    print(json.dumps(json_schema(own_kinds), indent=1))
