"""Queries that read the rows themselves. Whatever fails here falls back on each measure's plain query."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from dq_checks.engines import Strategy
from dq_checks.errors import CheckError, QueryTimeoutError
from dq_checks.measures import PARTITION, Aggregate, Fetch, Measure, Named, PerPartition, Rows, count
from dq_checks.planner.session import Job, Session, Values
from dq_checks.sql import FALSE, TRUE, Fragment, IsNull, Sql, all_of, joined, negated, sql, terms

MEASURES_PER_SCAN = 600
FILTERS_PER_QUERY = 64


def plain(measure: Measure, session: Session) -> Values:
    """What every other plan must agree with."""
    if isinstance(measure, Fetch):
        return fetched(measure, session.without_kept_rows())
    try:
        return one_row("plain", measure.rows, [measure.value], [measure], session.without_kept_rows())
    except CheckError as error:
        return {measure: error}


def fetched(measure: Fetch, session: Session) -> Values:
    try:
        return {measure: session.fetch("rows", measure.value, [measure])}
    except CheckError as error:
        return plain(measure, session) if session.kept else {measure: error}


def isolating(
    attempt: Callable[[Sequence[Measure], Session], Values], measures: Sequence[Measure], session: Session
) -> Values:
    """Halves a query that fails, so that the measures at fault cost the others neither a value nor much time."""
    try:
        return attempt(measures, session)
    except CheckError as error:
        if len(measures) == 1 and isinstance(error, QueryTimeoutError):
            return {measures[0]: error}
        if len(measures) == 1:
            return plain(measures[0], session)
    half = len(measures) // 2
    return isolating(attempt, measures[:half], session) | isolating(attempt, measures[half:], session)


def jobs(attempt: Callable[[Sequence[Measure], Session], Values], measures: Sequence[Measure], most: int) -> list[Job]:
    return [partial(isolating, attempt, measures[at : at + most]) for at in range(0, len(measures), most)]


def one_row(strategy: str, rows: Rows, values: Sequence[Sql], measures: Sequence[Measure], session: Session) -> Values:
    """The count that is added makes the engine refuse a value that is no aggregate."""
    distinct = list(dict.fromkeys([*values, count()]))
    if rows.partitioned:
        named = [Named(f"value_{position}", value) for position, value in enumerate(distinct)]
        query = sql("{} ORDER BY {}", rows.grouped([], *named).select(*named), PARTITION)
        row: Iterable[Any] = map(PerPartition, zip(*session.fetch(strategy, query, measures), strict=True))
    else:
        (row,) = session.fetch(strategy, rows.select(*distinct), measures)
    found = dict(zip(distinct, row, strict=True))
    return {measure: found[value] for measure, value in zip(measures, values, strict=True)}


def shared_scan(measures: Sequence[Measure], session: Session) -> Values:
    """One pass for measures of one source. Where their filters differ, each aggregate takes its own."""
    rows = common_rows(measures)
    values = [
        m.value.replaced(Aggregate, partial(_in_scan, TRUE if m.rows == rows else m.rows.where)) for m in measures
    ]
    return one_row(Strategy.SHARED_SCAN, rows, values, measures, session)


def common_rows(measures: Sequence[Measure]) -> Rows:
    """Under the conditions that all their filters have, such as a partition's, by which an engine skips files."""
    first, *others = dict.fromkeys(measure.rows for measure in measures)
    if not others:
        return first
    shared = set.intersection(*(set(terms(rows.where)) for rows in others))
    return Rows(first.source, all_of(*(term for term in terms(first.where) if term in shared)))


def _in_scan(condition: Sql, call: Aggregate) -> Sql:
    if call.function == "count" and isinstance(call.where, IsNull):
        return sql("({} - {})", _in_scan(condition, count()), _in_scan(condition, count(negated(call.where))))
    return call if condition == TRUE else sql("{} FILTER (WHERE {})", call, condition)


def can_take_its_filter(measure: Measure) -> bool:
    return not measure.rows.partitioned and all(
        aggregate.function != "custom" for aggregate in measure.value.find(Aggregate)
    )


def is_filtered_count(measure: Measure) -> bool:
    """A user's filter may be slow, and is better evaluated once in a shared scan."""
    call = measure.value
    if not isinstance(call, Aggregate) or call.function != "count" or measure.rows.where.has(Fragment):
        return False
    return call.where not in (TRUE, FALSE) and not any(isinstance(c, IsNull) for c in (call.where, negated(call.where)))


def own_filters(measures: Sequence[Measure], session: Session) -> Values:
    """With its condition in a WHERE, a count skips every block whose statistics rule the condition out."""
    counts = []
    for position, measure in enumerate(measures):
        assert isinstance(measure.value, Aggregate)
        counts.append(measure.rows.narrowed(measure.value.where).select(sql("{}", position), count()))
    rows = session.fetch(Strategy.OWN_FILTERS, joined(counts, "\nUNION ALL "), measures)
    return {measures[position]: value for position, value in rows}
