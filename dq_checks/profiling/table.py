"""Measures the whole profile of a table, in two rounds: histograms and top values depend on the first."""

from collections.abc import Generator, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any

from dq_checks.binding import Table
from dq_checks.measures import OCCURRENCES, Conflicts, Fetch, Measure, Optional, count, key_columns, total
from dq_checks.profiling.histogram import count_in_bins, edges_between, labels
from dq_checks.profiling.metrics import column_metrics, denominator, generic_type, is_valid, valid_values
from dq_checks.rules.base import together
from dq_checks.sql import Column, Sql, sql
from dq_checks.wording import HIDDEN

TOP_VALUES = 50
_FEW_VALUES = 250_000
_ENDLESS = (datetime.min, datetime.max)  # noqa: DTZ901

Metrics = dict[str, Any]
Measuring = Generator[Sequence[Measure], Sequence[Any], Metrics]


def profile_of(table: Table) -> Measuring:
    """A metric that is undefined, or would give away a sensitive value, is None."""
    columns = table.schema.columns
    (rows,), *profiles = yield from together(
        [_asking([Measure(table.rows, count())]), *(_column(table, c) for c in columns.values())]
    )
    repeated = 0
    if not any(profile.get("distinct") == rows for profile in profiles):
        comparable = [table.dialect.comparable(column) for column in columns.values()]
        (repeated,) = yield [Optional(Conflicts(table.rows, comparable).as_rows, total(OCCURRENCES))]
    metrics = {
        "name": table.asset,
        "row_count": rows,
        "col_count": len(columns),
        "samples": rows,
        "duplicate_rows": repeated,
    }
    return _with_shares(metrics) | {"columns": dict(zip(columns, profiles, strict=True))}


def _asking(measures: Sequence[Measure]) -> Generator[Sequence[Measure], Sequence[Any], Sequence[Any]]:
    return (yield measures)


def _column(table: Table, column: Column) -> Measuring:
    dialect, kind = table.dialect, generic_type(column)
    values = column_metrics(column, dialect, valid_values(column, dialect), all_quantiles=True)
    # Only a count must succeed: a sum or a deviation that overflows is undefined.
    wanted = {name: (Measure if denominator(name) else Optional)(table.rows, value) for name, value in values.items()}
    repeats = Conflicts(table.rows.narrowed(is_valid(column, dialect)), [column])
    if kind not in ("other", "boolean"):
        # The values that repeat give the distinct count too, which saves grouping the column twice.
        wanted |= {
            "distinct": Measure(repeats.as_rows, count()),
            "duplicates": Measure(repeats.as_rows, total(OCCURRENCES)),
        }
    found = yield list(wanted.values())
    metrics: Metrics = {
        "name": column.name,
        "type": kind,
        "schema_type": column.type_name,
        "sensitive": column.sensitive,
    }
    metrics |= {
        name: None if value is HIDDEN or value != value else value for name, value in zip(wanted, found, strict=True)
    }
    if isinstance(metrics.get("sum"), str):
        metrics["sum"] = int(metrics["sum"])
    if "duplicates" in metrics:
        repeated_values, metrics["non_duplicates"] = metrics["distinct"], metrics["valids"] - metrics["duplicates"]
        metrics["distinct"] += metrics["non_duplicates"]
        shapes = {"histogram": _histogram(table, column, repeats, metrics)}
        if kind in ("string", "integer"):
            shapes["topk"] = _top_values(table, repeats, repeated_values, metrics["distinct"])
        metrics |= (
            dict.fromkeys(shapes)
            if column.sensitive
            else zip(shapes, (yield from together(list(shapes.values()))), strict=True)
        )
    return _with_shares(metrics)


def _histogram(
    table: Table, column: Column, repeats: Conflicts, metrics: Metrics
) -> Generator[Sequence[Measure], Sequence[Any], Any]:
    # A year that Python lacks comes as text, and infinity as the first or last time that it has.
    if any(isinstance(metrics[end], str | None) or metrics[end] in _ENDLESS for end in ("min", "max")):
        return None
    is_text = metrics["type"] == "string"
    has_decimals = column.type.scale > 0  # though PostgreSQL may give a whole number for an end
    low, high = (Decimal(metrics[end]) if has_decimals else metrics[end] for end in ("min", "max"))
    edges = edges_between(low, high)
    value = table.dialect.length(column) if is_text else valid_values(column, table.dialect)
    groups = table.rows.grouped([value], OCCURRENCES) if is_text or metrics["distinct"] < _FEW_VALUES else None
    if not is_text and not metrics["non_duplicates"]:
        groups = repeats.as_rows  # which have been worked out already
    counts = (yield from count_in_bins(table, value, edges[1:-1], groups)) if edges[1:-1] else [metrics["valids"]]
    return {"labels": labels(edges), "counts": counts, "bin_edges": edges}


def _top_values(
    table: Table, repeats: Conflicts, repeated: int, distinct: int
) -> Generator[Sequence[Measure], Sequence[Any], Any]:
    """The most frequent first, and among equals the least."""
    (column,), (key,) = repeats.keys, key_columns(repeats.keys)
    order: list[Sql] = [sql("{} DESC", OCCURRENCES), key]
    wanted = [Fetch.of(repeats.as_rows, [key, OCCURRENCES], order, TOP_VALUES)]
    if repeated < min(distinct, TOP_VALUES):
        wanted.append(
            Fetch.of(
                repeats.rows.narrowed(sql("NOT {}", repeats.include([column]))),
                [column, Sql("1")],
                [column],
                TOP_VALUES,
            )
        )
    top = [row for rows in (yield wanted) for row in rows][:TOP_VALUES]
    return {"values": [value for value, _ in top], "counts": [rows for _, rows in top]}


def _with_shares(metrics: Metrics) -> Metrics:
    shares: Metrics = {}
    for name, value in metrics.items():
        shares[name] = value
        if whole := denominator(name):
            shares[f"{name}_p"] = value / metrics[whole] if value is not None and metrics[whole] else None
    return shares
