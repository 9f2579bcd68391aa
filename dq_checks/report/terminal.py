"""Results and checks as tables for a terminal."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from dq_checks.config import Check
from dq_checks.errors import Problem
from dq_checks.plain import harmless, plain
from dq_checks.profiles import Profile
from dq_checks.results import Query, Report, Result, Status

SAMPLE_ROWS_SHOWN = 5

_STYLES = {"pass": "green", "warn": "yellow", "fail": "bold red", "error": "bold magenta"}
_SUMMARY: dict[Status, str] = {"pass": "passed", "warn": "warned", "fail": "failed", "error": "not evaluated"}


def console() -> Console:
    """Output that goes to a file or a pipe is not folded at 80 columns."""
    default = Console(highlight=False)
    return default if default.is_terminal else Console(highlight=False, width=160)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], indent: int = 0) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_header=any(headings), show_edge=False, pad_edge=False)
    for heading in headings:
        table.add_column(Text(harmless(heading)), overflow="fold")
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else Text(harmless(cell)) for cell in row))
    console().print(Padding(table, (0, 0, 1, indent), expand=False))


def print_report(report: Report) -> None:
    for asset, results in groupby(report.results, key=lambda result: result.asset):
        console().print(Text(harmless(asset), style="bold"))
        rows = [(_status(result.status), result.check, result.message) for result in results]
        print_table(["", "", ""], rows, indent=2)
    for result in report.results:
        if result.sample and result.status != "pass":
            _print_sample(result)
    print_not_run(report.not_run)
    counts = report.counts
    parts = [Text(f"{counts[status]:,} {word}", _STYLES[status]) for status, word in _SUMMARY.items() if counts[status]]
    console().print(Text(", ").join(parts))


def print_not_run(items: Iterable[Problem]) -> None:
    for item in items:
        print(harmless(f"Not run: {item}"))


def print_queries(queries: Sequence[Query], times: bool) -> None:
    """As a script, with the explanations in comments."""
    for number, query in enumerate(queries, 1):
        print(f"-- {number}. {query.strategy}{f', {query.seconds * 1000:,.1f} ms' * times}")
        for line in textwrap.wrap(
            harmless(", ".join(query.checks)), 110, break_long_words=False, break_on_hyphens=False
        ):
            print(f"--    {line}")
        print("\n".join(map(harmless, query.sql.split("\n"))), end=";\n\n")
    print(f"-- {len(queries):,} {'query' if len(queries) == 1 else 'queries'}")


def print_profile(profile: Profile) -> None:
    metrics = ["schema_type", "nulls", "distinct", "min", "p50", "max", "avg"]
    for key, table in profile.tables.items():
        size = f"{table['row_count']:,} rows, {table['duplicate_rows'] or 0:,} of them duplicates"
        console().print(
            Text.assemble((harmless(key), "bold"), f"  {size}; for text, min, max and avg are of the length")
        )
        rows = [
            [name, *(_brief(column.get(metric)) for metric in metrics)] for name, column in table["columns"].items()
        ]
        print_table(["column", *metrics], rows, indent=2)


def _brief(value: object) -> object:
    return "" if value is None else f"{value:.6g}" if isinstance(value, float) else plain(value)


@contextmanager
def progress(task: str) -> Iterator[None]:
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    with Progress(SpinnerColumn(), task, TimeElapsedColumn(), console=Console(stderr=True), transient=True) as shown:
        shown.add_task(task, total=None)
        yield


def print_checks(checks: Iterable[Check]) -> None:
    rows = [
        (
            check.asset,
            check.name,
            "blocks" if check.options.blocks else check.options.severity,
            check.expected,
        )
        for check in checks
    ]
    print_table(["asset", "check", "on failure", "expectation"], rows)


def _print_sample(result: Result) -> None:
    console().print(Text.assemble(_status(result.status), harmless(f" {result.asset}:{result.check}, for example:")))
    rows = [["NULL" if value is None else plain(value) for value in row.values()] for row in result.sample]
    print_table(list(result.sample[0]), rows[:SAMPLE_ROWS_SHOWN], indent=2)


def _status(status: Status) -> Text:
    return Text(status.upper(), style=_STYLES[status])
