"""Histograms. The edges are worked out here and compared in the column's own type, so counts are exact."""

import math
from collections.abc import Generator, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import Any

from dq_checks.binding import Table
from dq_checks.measures import OCCURRENCES, Fetch, Measure, Named, Rows, key_columns, total
from dq_checks.sql import Sql, binary_search, is_null, literal, negated, sql
from dq_checks.sql.values import bound_literal

BINS = 50


def edges_between(low: Any, high: Any, bins: int = BINS) -> list[Any]:
    """Bins of equal width. Each has its lower edge; the last has its upper edge too."""
    if isinstance(low, date):
        unit = timedelta(microseconds=1) if isinstance(low, datetime) else timedelta(days=1)
        return [
            low + unit * min(offset, (high - low) // unit) for offset in edges_between(0, (high - low) // unit, bins)
        ]
    if isinstance(low, int):
        width = -((low - high - 1) // bins)
        return [*range(low, high + 1, width), high]
    exact = [Fraction(low) + (Fraction(high) - Fraction(low)) * step / bins for step in range(1, bins)]
    if isinstance(low, Decimal):
        scale = -min(int(end.as_tuple().exponent) for end in (low, high))
        inner: list[Any] = [Decimal(f"{math.ceil(edge * 10**scale)}e-{scale}") for edge in exact]
    else:
        inner = [float(edge) for edge in exact]
    return [*dict.fromkeys([low, *(edge for edge in inner if edge < high)]), high]


def count_in_bins(
    table: Table, value: Sql, inner_edges: Sequence[Any], groups: Rows | None = None
) -> Generator[Sequence[Measure], Sequence[Any], list[int]]:
    """One count more than there are edges: the first is of the values below the first edge.

    `groups` are the rows grouped by the value, with their `OCCURRENCES`, where it is quicker to place those.
    """
    rows, weight = table.rows, OCCURRENCES
    if groups:
        rows, (value,), weight = groups, key_columns([value]), Named("weight", total(OCCURRENCES))
    rows = rows.narrowed(negated(is_null(value)))
    edges = [bound_literal(str(edge), value.type, table.dialect, table.zone) for edge in inner_edges]
    below = [sql("{} < {}", value, edge) for edge in [value, *edges]]
    index = binary_search(below, [literal(position) for position in range(len(below))])
    index = index if edges else sql("CASE WHEN {} IS NULL THEN 0 ELSE 0 END", value)  # a bare 0 would be a position
    (found,) = yield [Fetch.of(rows.grouped([index], weight), [*key_columns([index]), weight], sensitive=False)]
    counts = dict(found)
    return [int(counts.get(position, 0)) for position in range(len(below))]


def labels(edges: Sequence[Any]) -> list[str]:
    shown = [f"{edge:.6g}" if isinstance(edge, float) else str(edge) for edge in edges]
    if isinstance(edges[0], int):
        lasts = [*(edge - 1 for edge in edges[1:-1]), edges[-1]]
        return [str(low) if low == last else f"{low} to {last}" for low, last in zip(edges, lasts, strict=False)]
    return [f"{low} to {high}" for low, high in pairwise(shown)]
