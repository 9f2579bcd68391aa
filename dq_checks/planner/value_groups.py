"""Groups a column once, and takes all its measures from the groups: a regex then runs once for each value."""

from collections.abc import Sequence
from functools import partial

from dq_checks.engines import Strategy
from dq_checks.measures import Aggregate, HasParent, Measure, Named, aggregate, count, subquery, total
from dq_checks.planner.scans import one_row
from dq_checks.planner.session import Session, Values
from dq_checks.planner.survey import extents
from dq_checks.sql import BIGINT, DOUBLE, Column, Costly, Dialect, Family, Fragment, Sql, is_null, negated, sql

_WEIGHT = Named("weight", count())
_UP_TO, _VALUES = Sql("dq_up_to"), Sql("dq_values")
_EXACT_IN_A_DOUBLE = 10**13
_TEXT_CONDITIONS_THAT_PAY = 3


def only_column(measure: Measure) -> Column | None:
    """The column of a measure that could be taken from that column's groups."""
    if measure.value.has(Fragment):
        return None
    aggregates = list(measure.value.find(Aggregate))
    own = measure.value.replaced(HasParent, lambda reference: Sql(*reference.keys))
    columns = set(own.find(Column))
    if len(columns) != 1:
        return None
    (column,) = columns
    # Floats, intervals and the like have values that are equal and yet can be told apart.
    if column.type.family in (Family.FLOAT, Family.OTHER):
        return None
    functions = ("count", "distinct", "min", "max", *(("quantile",) if column.type.is_exact else ()))
    return column if all(aggregate.function in functions for aggregate in aggregates) else None


def always_pays(measures: Sequence[Measure]) -> bool:
    """Counting distinct values groups them anyway."""
    return "distinct" in _functions(measures)


def pays_with_few_values(column: Column, measures: Sequence[Measure]) -> bool:
    if any(measure.value.has(Costly) or measure.value.has(HasParent) for measure in measures):
        return True
    conditions = [measure for measure in measures if measure.value != count(is_null(column))]
    return "quantile" in _functions(measures) or (
        column.type.family is Family.TEXT and len(conditions) >= _TEXT_CONDITIONS_THAT_PAY
    )


def from_groups(column: Column, measures: Sequence[Measure], session: Session) -> Values:
    rows, dialect = measures[0].rows, session.engine.dialect
    groups = subquery(rows.select(column, _WEIGHT.definition, group_by=[column]))
    if "quantile" in _functions(measures):
        if not _rounds_alike(column, measures, session):
            return one_row(Strategy.SHARED_SCAN, rows, [measure.value for measure in measures], measures, session)
        weights = aggregate("sum", _WEIGHT, negated(is_null(column)))
        running = sql("{} OVER (ORDER BY {}) AS {}, {} OVER () AS {}", weights, column, _UP_TO, weights, _VALUES)
        groups = subquery(groups.select(Sql("*"), running))
    values = [measure.value.replaced(Aggregate, partial(_weighted, column, dialect)) for measure in measures]
    return one_row(Strategy.VALUE_GROUPS, groups, values, measures, session)


def _weighted(column: Column, dialect: Dialect, call: Aggregate) -> Sql:
    if call.function == "count":
        return dialect.cast(total(_WEIGHT, call.where), BIGINT)
    if call.function == "distinct" and call.argument == column:
        return count(negated(is_null(column)))
    if call.function != "quantile":
        return call
    position = sql("(({} - 1) * {})", dialect.cast(_VALUES, BIGINT), call.fraction)
    low, high = (
        dialect.cast(aggregate("min", column, Sql(_UP_TO, f" > {rounding}", position)), DOUBLE)
        for rounding in ("floor", "ceil")
    )
    share = dialect.cast(sql("max({0} - floor({0}))", position), DOUBLE)
    return sql("({0} + ({1} - {0}) * {2})", low, high, share)


def _rounds_alike(column: Column, measures: Sequence[Measure], session: Session) -> bool:
    """Two ways to interpolate agree after rounding only while a double has digits to spare."""
    fractions = [call.fraction for measure in measures for call in measure.value.find(Aggregate)]
    decimals = column.type.scale + max(len(f"{fraction:f}".partition(".")[2]) for fraction in fractions)
    found = extents(measures[0].rows, [column], session, measures)
    return not found or (max(map(abs, found[0])) + 1) * 10**decimals < _EXACT_IN_A_DOUBLE


def _functions(measures: Sequence[Measure]) -> set[str]:
    return {call.function for measure in measures for call in measure.value.find(Aggregate)}
