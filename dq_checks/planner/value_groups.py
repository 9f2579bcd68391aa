"""Groups a column once, and takes all its measures from the groups: a regex then runs once for each value."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import partial
from math import prod

from dq_checks.engines import Strategy
from dq_checks.measures import Aggregate, HasParent, Measure, Named, aggregate, count, subquery, total
from dq_checks.planner.scans import one_row, shared_scan
from dq_checks.planner.session import Session, Values
from dq_checks.sql import (
    BIGINT,
    DOUBLE,
    Column,
    Costly,
    DataType,
    Dialect,
    Family,
    Fragment,
    Sql,
    is_null,
    negated,
    sql,
)

_WEIGHT = Named("weight", count())
_MOST_JOINT_GROUPS = 2000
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
    fits = (
        call.function in functions and (call.function != "quantile" or call.argument == column) for call in aggregates
    )
    return column if all(fits) else None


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


def bundles(sizes: Mapping[Column, int]) -> list[list[Column]]:
    """Columns whose combinations are still few, so that one scan can group them together."""
    found: list[list[Column]] = []
    for column in sorted(sizes, key=sizes.__getitem__):
        if found and prod(max(sizes[member], 2) for member in [*found[-1], column]) <= _MOST_JOINT_GROUPS:
            found[-1].append(column)
        else:
            found.append([column])
    return found


def from_groups(measures: Sequence[Measure], session: Session) -> Values:
    """Each measure has an `only_column`. The rows are grouped by all of those."""
    rows, dialect = measures[0].rows, session.engine.dialect
    calls = [call for measure in measures for call in measure.value.find(Aggregate)]
    columns = list(dict.fromkeys(filter(None, map(only_column, measures))))
    groups = subquery(rows.select(*columns, _WEIGHT.definition, group_by=columns))
    ranks = {
        column: _ranks(column, position)
        for position, column in enumerate(columns)
        if any(call.function == "quantile" and call.argument == column for call in calls)
    }
    if ranks:
        groups = groups.extended(*(rank for pair in ranks.values() for rank in pair))
    bounds = [Measure(rows, end) for column in ranks for end in (aggregate("min", column), aggregate("max", column))]
    wanted = [*measures, *bounds]
    values = [measure.value.replaced(Aggregate, partial(_weighted, columns, ranks, dialect)) for measure in wanted]
    found = one_row(Strategy.VALUE_GROUPS, groups, values, wanted, session)
    if not all(_rounds_alike(found[bound], bound.value.type, calls) for bound in bounds):
        return shared_scan(measures, session)
    return {measure: found[measure] for measure in measures}


def _ranks(column: Column, position: int) -> tuple[Named, Named]:
    """How many values there are up to a group's, and in all."""
    weights = aggregate("sum", _WEIGHT, negated(is_null(column)))
    up_to = Named(f"up_to_{position}", sql("{} OVER (ORDER BY {})", weights, column))
    return up_to, Named(f"values_{position}", sql("{} OVER ()", weights))


def _weighted(
    columns: Sequence[Column], ranks: Mapping[Column, tuple[Named, Named]], dialect: Dialect, call: Aggregate
) -> Sql:
    if call.function == "count":
        return dialect.cast(total(_WEIGHT, call.where), BIGINT)
    if call.function == "distinct" and [call.argument] == columns:
        return count(negated(is_null(*columns)))
    if call.function != "quantile":
        return call
    column = next(call.find(Column))
    up_to, values = ranks[column]
    position = sql("(({} - 1) * {})", dialect.cast(values, BIGINT), call.fraction)
    low, high = (
        dialect.cast(aggregate("min", column, Sql(up_to, f" > {rounding}", position)), DOUBLE)
        for rounding in ("floor", "ceil")
    )
    share = dialect.cast(sql("max({0} - floor({0}))", position), DOUBLE)
    return sql("({0} + ({1} - {0}) * {2})", low, high, share)


def _rounds_alike(bound: int | Decimal | None, type: DataType, calls: Sequence[Aggregate]) -> bool:
    """Two ways to interpolate agree after rounding only while a double has digits to spare."""
    decimals = type.scale + max(len(f"{call.fraction:f}".partition(".")[2]) for call in calls)
    return bool((abs(float(bound or 0)) + 1) * 10**decimals < _EXACT_IN_A_DOUBLE)


def _functions(measures: Sequence[Measure]) -> set[str]:
    return {call.function for measure in measures for call in measure.value.find(Aggregate)}
