"""Cheap looks at a table. What they find chooses a plan, and is never an answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from dq_checks.engines import Strategy
from dq_checks.errors import CheckError
from dq_checks.measures import Measure, Rows, aggregate, count, subquery
from dq_checks.planner.session import Session
from dq_checks.sql import TRUE, Column, Family, Sql, TableName, sql

_GLANCE_ROWS = 10_000
_FEW_VALUES = 0.2
"""The share of distinct values below which grouping pays."""
_GROUPED_BY_INDEX = 2**18
"""Integers in a range this small are as quick to group as a few values."""


@dataclass(frozen=True)
class Glance:
    values: int
    has_few_values: bool
    groups_exactly: bool
    """False for text whose collation puts different spellings in one group."""


def looked_at(rows: Rows) -> Rows:
    """A table has statistics for the whole of it. Of files, those that a filter rules out must not be opened."""
    is_streamed = isinstance(rows.source, TableName) and rows.source.cost == "streamed"
    return Rows(rows.source, rows.where if is_streamed else TRUE)


def first_rows(query: Sql, most: int = _GLANCE_ROWS) -> Rows:
    return subquery(sql("{} LIMIT {}", query, most))


def has_at_least(least: int, rows: Rows, session: Session) -> bool:
    try:
        if _has_statistics(rows, session):
            return bool(session.fetch("survey", rows.select(count()), [])[0][0] >= least)
        # To count rows under a LIMIT, Spark would start on every file.
        return bool(session.fetch("survey", sql("{} LIMIT 1 OFFSET {}", rows.select(Sql("1")), max(least - 1, 0)), []))
    except CheckError:
        return False


def glance(table: Rows, columns: Sequence[Column], session: Session) -> dict[Column, Glance]:
    """From the first rows. If they repeat only because the table is sorted, grouping still pays."""
    first = first_rows(looked_at(table).select(*columns))
    dialect = session.engine.dialect
    values = [count(), *(look(c) for c in columns for look in (dialect.rough_distinct_count, dialect.groups_exactly))]
    try:
        ((rows, *found),) = session.fetch("survey", first.select(*values), [])
    except CheckError:
        return {}
    pairs = zip(columns, found[::2], found[1::2], strict=True)
    most = max(rows * _FEW_VALUES, 20)
    return {
        column: Glance(distinct, distinct <= most or _is_narrow(table, column, session), exact)
        for column, distinct, exact in pairs
    }


def _is_narrow(table: Rows, column: Column, session: Session) -> bool:
    if column.type.family is not Family.INTEGER or not _has_statistics(table, session):
        return False
    try:
        found = extents(table, [column], session, [])
    except CheckError:
        return False
    return found is not None and found[0][1] - found[0][0] < _GROUPED_BY_INDEX


def _has_statistics(rows: Rows, session: Session) -> bool:
    is_stored = isinstance(rows.source, TableName) and rows.source.cost == "stored"
    return is_stored and Strategy.OWN_FILTERS in session.engine.strategies


def extents(
    rows: Rows, values: Sequence[Sql], session: Session, serves: Sequence[Measure]
) -> list[tuple[int, int]] | None:
    """The least and the greatest of each number, cut to integers. None if one has no value."""
    bounds = [bound for value in values for bound in (aggregate("min", value), aggregate("max", value))]
    (row,) = session.fetch("survey", looked_at(rows).select(*bounds), serves)
    return None if None in row else [(int(low), int(high)) for low, high in zip(row[::2], row[1::2], strict=True)]
