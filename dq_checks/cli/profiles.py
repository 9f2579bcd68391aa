"""The commands that start from the data."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from dq_checks import profiles, suggestions
from dq_checks.api import instant
from dq_checks.cli.common import Database, HideValues, Html, Now, Plugins, Schema, working, write_page
from dq_checks.errors import UsageError
from dq_checks.report import terminal
from dq_checks.report.json import profile_to_json


class Format(StrEnum):
    table = "table"
    json = "json"


Assets = Annotated[
    list[str] | None, typer.Argument(metavar="[ASSET]...", help="TABLE or SCHEMA/TABLE. By default, all.")
]


def profile(
    database: Database,
    assets: Assets = None,
    schema: Schema = None,
    config: Annotated[list[Path] | None, typer.Option(help="A config whose sensitive columns to hide.")] = None,
    plugin: Plugins = None,
    hide_values: HideValues = False,
    format: Annotated[Format, typer.Option(help="How to print the profile.")] = Format.table,
    html: Html = None,
) -> None:
    """Measure every metric of some tables, exactly."""
    with working("Profiling", plugin):
        found = profiles.profile(database, assets or (), config=config or (), schema=schema, hide_values=hide_values)
    if format is Format.json:
        print(profile_to_json(found))
    else:
        terminal.print_profile(found)
    write_page(html, None, found, instant(None))


def suggest(
    database: Database,
    assets: Assets = None,
    schema: Schema = None,
    now: Now = None,
    hide_values: HideValues = False,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new file, in place of standard output.")
    ] = None,
) -> None:
    """Write a starter config that passes on the data as it is."""
    with working("Looking at the data"):
        if output and output.exists():
            raise UsageError(f"'{output}' exists already, and is never overwritten")
        text = suggestions.suggest(database, assets or (), schema=schema, now=now, hide_values=hide_values)
        if output:
            with output.open("x", encoding="utf-8") as file:
                file.write(text)
    print(f"Wrote {output}\n" if output else text, end="")
