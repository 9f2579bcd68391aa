"""Queries that read the rows themselves. Whatever fails here falls back on each measure's plain query."""

from collections.abc import Callable, Sequence
from functools import partial

from dq_checks.engines import Strategy
from dq_checks.errors import CheckError
from dq_checks.measures import Aggregate, Measure, Rows, count
from dq_checks.planner.session import Job, Session, Values
from dq_checks.sql import TRUE, Fragment, Sql, joined, sql

MEASURES_PER_SCAN = 600
FILTERS_PER_QUERY = 64


def plain(measure: Measure, session: Session) -> Values:
    """What every other plan must agree with. The count makes the engine refuse a value that is no aggregate."""
    try:
        (row,) = session.without_kept_rows().fetch("plain", measure.rows.select(measure.value, count()), [measure])
    except CheckError as error:
        return {measure: error}
    return {measure: row[0]}


def isolating(
    attempt: Callable[[Sequence[Measure], Session], Values], measures: Sequence[Measure], session: Session
) -> Values:
    """Halves a query that fails, so that the measures at fault cost the others neither a value nor much time."""
    try:
        return attempt(measures, session)
    except CheckError:
        if len(measures) == 1:
            return plain(measures[0], session)
    half = len(measures) // 2
    return isolating(attempt, measures[:half], session) | isolating(attempt, measures[half:], session)


def jobs(attempt: Callable[[Sequence[Measure], Session], Values], measures: Sequence[Measure], most: int) -> list[Job]:
    return [Job(partial(isolating, attempt, measures[at : at + most])) for at in range(0, len(measures), most)]


def one_row(
    strategy: Strategy, rows: Rows, values: Sequence[Sql], measures: Sequence[Measure], session: Session
) -> Values:
    (row,) = session.fetch(strategy.value, rows.select(*values, count()), measures)
    return dict(zip(measures, row[:-1], strict=True))


def shared_scan(measures: Sequence[Measure], session: Session) -> Values:
    """One pass for measures of one source. Where their filters differ, each aggregate takes its own."""
    if len({measure.rows for measure in measures}) == 1:
        return one_row(Strategy.SHARED_SCAN, measures[0].rows, [m.value for m in measures], measures, session)
    values = [measure.value.replaced(Aggregate, partial(_filtered, measure.rows.where)) for measure in measures]
    return one_row(Strategy.SHARED_SCAN, Rows(measures[0].rows.source), values, measures, session)


def _filtered(condition: Sql, aggregate: Aggregate) -> Sql:
    return aggregate if condition == TRUE else sql("{} FILTER (WHERE {})", aggregate, condition)


def can_take_its_filter(measure: Measure) -> bool:
    return all(aggregate.function != "custom" for aggregate in measure.value.find(Aggregate))


def is_filtered_count(measure: Measure) -> bool:
    """A user's filter may be slow, and is better evaluated once in a shared scan."""
    value = measure.value
    is_count = isinstance(value, Aggregate) and value.function == "count" and value.where != TRUE
    return is_count and not measure.rows.where.has(Fragment)


def own_filters(measures: Sequence[Measure], session: Session) -> Values:
    """With its condition in a WHERE, a count skips every block whose statistics rule the condition out."""
    counts = []
    for position, measure in enumerate(measures):
        assert isinstance(measure.value, Aggregate)
        counts.append(measure.rows.narrowed(measure.value.where).select(sql("{}", position), count()))
    rows = session.fetch(Strategy.OWN_FILTERS.value, joined(counts, "\nUNION ALL "), measures)
    return {measures[position]: value for position, value in rows}
