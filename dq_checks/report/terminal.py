"""Results and checks as tables for a terminal."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from itertools import groupby

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from dq_checks.config import Check
from dq_checks.errors import Problem
from dq_checks.plain import plain
from dq_checks.results import Query, Report, Result, Status

SAMPLE_ROWS_SHOWN = 5

_STYLES = {"pass": "green", "warn": "yellow", "fail": "bold red", "error": "bold magenta"}
_SUMMARY: dict[Status, str] = {"pass": "passed", "warn": "warned", "fail": "failed", "error": "not evaluated"}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def harmless(value: object) -> str:
    """Text in which no character can steer a terminal."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), str(value))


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
