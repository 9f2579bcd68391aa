"""A result as Dagster shows it: what is wrong, and where."""

import math
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

import dagster as dg

from dq_checks.plain import plain, plain_tree
from dq_checks.results import Result

HISTORY = "history"

_COUNTS = (
    *("failures", "rows_evaluated", "rows_failed", "rows_skipped"),
    *("groups_evaluated", "groups_failed", "groups_skipped"),
)
_MARKDOWN = re.compile(r"[\\`*\[\]<>&~|#$@]|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.|:(?=//)")
_PROFILE_COLUMNS = ("name", "schema_type", "nulls", "distinct", "min", "p50", "max", "avg", "stddev")
_LONGEST_SQL = 20_000


def as_text(text: str) -> str:
    """Dagster renders descriptions as Markdown."""
    return _MARKDOWN.sub(lambda match: f"\\{match[0]}", " ".join(text.split()))


def metadata(result: Result) -> dict[str, dg.MetadataValue[Any]]:
    """Keys and types are stable, because Dagster plots a check's history by them."""
    entries: dict[str, dg.MetadataValue[Any]] = {
        "message": dg.MetadataValue.text(result.message),
        "expectation": dg.MetadataValue.text(result.expectation),
        "status": dg.MetadataValue.text(result.status),
        **_observed(result.observed),
    }
    entries |= {key: dg.MetadataValue.int(count) for key in _COUNTS if (count := getattr(result, key)) is not None}
    if result.sample:
        entries["failing_rows"] = _table(result.sample, "NULL")
    if profile := result.details.get("profile"):
        entries["profile"] = _table(
            [{name: column.get(name) for name in _PROFILE_COLUMNS} for column in profile["columns"].values()], ""
        )
        entries["profile_json"] = dg.MetadataValue.json({"version": 1, **plain_tree(profile)})
    entries |= {key: dg.MetadataValue.float(value) for key, value in result.details.items() if isinstance(value, float)}
    if result.history:
        entries[HISTORY] = dg.MetadataValue.json(result.history)
    if result.sql:
        entries["sql"] = dg.MetadataValue.md(_code_block(result.sql))
    return entries


def _observed(value: Any) -> dict[str, dg.MetadataValue[Any]]:
    """A number that can be plotted is `observed`; any value that this does not hold whole is `observed_value`."""
    entries: dict[str, dg.MetadataValue[Any]] = {}
    if isinstance(value, int | float | Decimal) and not isinstance(value, bool) and math.isfinite(value):
        entries["observed"] = dg.MetadataValue.float(float(value))
    if isinstance(shown := plain(value), str | bool):
        entries["observed_value"] = dg.MetadataValue.text(str(shown))
    return entries


def _table(records: Sequence[Mapping[str, Any]], null: str) -> dg.MetadataValue[Any]:
    # A null would be drawn as an empty cell, like an empty text.
    rows = [{name: null if cell is None else plain(cell) for name, cell in row.items()} for row in records]
    schema = dg.TableSchema([dg.TableColumn(name) for name in rows[0]])
    return dg.MetadataValue.table([dg.TableRecord(row) for row in rows], schema)


def _code_block(sql: str) -> str:
    if len(sql) > _LONGEST_SQL:
        sql = f"{sql[:_LONGEST_SQL]}…\n-- Cut short: `dq-checks check --format json` gives all of it."
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", sql))])
    return f"{fence}sql\n{sql}\n{fence}"
