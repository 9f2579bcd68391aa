"""The options and the behaviour that commands share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer
import yaml

from dq_checks.errors import ConfigError, DqChecksError
from dq_checks.expectations.plugins import load_plugins
from dq_checks.plain import harmless
from dq_checks.profiles import Profile
from dq_checks.report import terminal
from dq_checks.report.html import to_html
from dq_checks.results import Report

Configs = Annotated[list[Path], typer.Argument(metavar="CONFIG...", help="YAML files, or folders of them.")]
Database = Annotated[
    str,
    typer.Option(
        metavar="PATH_OR_URL", help="A DuckDB file, a postgresql:// URL, a Parquet or CSV file, or a folder of those."
    ),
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


Plugins = Annotated[
    list[Path] | None, typer.Option(metavar="FILE.py", help="Python that defines kinds. May be repeated.")
]


def _page_file(file: Path | None) -> Path | None:
    if file and file.is_file() and file.stat().st_size and file.suffix.lower() not in (".html", ".htm"):
        raise typer.BadParameter("the file exists, and only a .html file is overwritten")
    return file


Html = Annotated[
    Path | None, typer.Option(metavar="FILE", callback=_page_file, help="Also write a self-contained page.")
]


def dbt_arguments(skip_unsupported: bool, vars: dict[str, Any] | None, target: str | None) -> dict[str, Any]:
    return {"skip_unsupported": skip_unsupported, "dbt_vars": vars, "dbt_target": target}


@contextmanager
def working(task: str, plugins: list[Path] | None = None) -> Iterator[None]:
    """Shows on a terminal that something is going on, and turns a refusal into exit code 2."""
    try:
        with terminal.progress(task) if sys.stderr.isatty() else nullcontext():
            load_plugins(plugins or [])
            yield
    except (DqChecksError, OSError) as error:
        for problem in map(str, error.problems) if isinstance(error, ConfigError) else [str(error)]:
            typer.echo(harmless(problem), err=True)
        raise typer.Exit(2) from None


def write_page(file: Path | None, report: Report | None, profile: Profile | None, made: datetime) -> None:
    if file:
        with working("Writing the page"):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(to_html(report, profile, made), "utf-8")
