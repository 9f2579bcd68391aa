"""Aggregate functions, as nodes that a planner can recognise and rewrite."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Literal

from dq_checks.sql import (
    BIGINT,
    DOUBLE,
    TRUE,
    Dialect,
    IsNull,
    Sql,
    negated,
    sql,
)

Function = Literal["count", "distinct", "min", "max", "sum", "avg", "stddev", "quantile", "custom"]


class Aggregate(Sql):
    """One aggregate function of `argument`, over the rows where `where` holds."""

    def __init__(
        self,
        function: Function,
        call: Sql,
        argument: Sql | None = None,
        where: Sql = TRUE,
        fraction: Decimal = Decimal(0),
    ) -> None:
        is_count = function in ("count", "distinct")
        super().__init__(call, type=call.type, sensitive=False if is_count else None)
        self.function = function
        self.argument = argument
        self.where = where
        self.fraction = fraction


def only_where(condition: Sql, value: Sql) -> Sql:
    """NULL on other rows. Unlike FILTER, this does not evaluate the value on them."""
    return value if condition == TRUE else sql("CASE WHEN {} THEN {} END", condition, value, type=value.type)


def count(where: Sql = TRUE) -> Aggregate:
    opposite = negated(where)
    counted = opposite.children[0] if isinstance(opposite, IsNull) else only_where(where, Sql("1"))
    counted = Sql("*") if where == TRUE else counted
    return Aggregate("count", sql("count({})", counted, type=BIGINT), where=where)


def distinct_count(value: Sql) -> Aggregate:
    return Aggregate("distinct", sql("count(DISTINCT {})", value, type=BIGINT), value)


def aggregate(function: Literal["min", "max", "sum", "avg"], value: Sql, where: Sql = TRUE) -> Aggregate:
    is_double = function != "min" and function != "max" and value.type.is_float
    is_double |= function == "avg" and value.type.is_exact
    call = Sql(function, "(", only_where(where, value), ")", type=DOUBLE if is_double else value.type)
    return Aggregate(function, call, value, where)


def total(counts: Sql, where: Sql = TRUE) -> Sql:
    """The sum of a column of counts, which is 0 on no rows."""
    return Sql("coalesce(", aggregate("sum", counts, where), ", 0)", type=BIGINT, sensitive=False)


def deviation(value: Sql, dialect: Dialect) -> Sql:
    """The sample standard deviation. It is NaN if a value is not finite, where DuckDB would raise an error."""
    finite = dialect.is_finite(value) if value.type.is_float else TRUE
    found = Aggregate(
        "stddev", sql("stddev_samp({})", dialect.cast(only_where(finite, value), DOUBLE), type=DOUBLE), value, finite
    )
    if finite == TRUE:
        return found
    nan = dialect.cast(dialect.string("NaN"), DOUBLE)
    return sql("CASE WHEN {} > 0 THEN {} ELSE {} END", count(negated(finite)), nan, found, type=DOUBLE)


def custom_aggregate(value: Sql) -> Aggregate:
    """A user's own expression over aggregates."""
    return Aggregate("custom", value)


def quantile(value: Sql, fraction: Decimal, dialect: Dialect, among: Sequence[Decimal] = ()) -> Sql:
    """`among` are the fractions that are asked for with it, which an engine can then find in one go."""
    found = Aggregate("quantile", dialect.quantile(value, fraction, among), value, fraction=fraction)
    if not value.type.is_exact:
        return found
    # The true value has no more decimals than this, so rounding removes the error of interpolating.
    decimals = value.type.scale + len(f"{fraction:f}".partition(".")[2])
    return dialect.rounded(found, decimals)
