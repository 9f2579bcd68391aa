"""What a kind of check is written with. The built-in kinds use the same."""

from decimal import Decimal

from dq_checks.binding import Table
from dq_checks.expectations.aggregates import AggregateBetween
from dq_checks.expectations.base import ColumnExpectation, Expectation
from dq_checks.expectations.values import ColumnPair, ValueRule
from dq_checks.measures import aggregate, count, custom_aggregate
from dq_checks.options import AssetRef, Bound, ColumnRef, Expression
from dq_checks.rules import AggregateRule, Claim, RowRule
from dq_checks.sql import Fragment, Sql, tree

__all__ = [
    "AggregateBetween",
    "AggregateRule",
    "AssetRef",
    "Bound",
    "Claim",
    "ColumnExpectation",
    "ColumnPair",
    "ColumnRef",
    "Expectation",
    "Expression",
    "RowRule",
    "Sql",
    "Table",
    "ValueRule",
    "aggregate",
    "count",
    "custom_aggregate",
    "sql",
]


def sql(template: str, *values: Sql | int | float | Decimal) -> Sql:
    """Fills each `{}` and brackets the result. For text, pass `table.dialect.string(text)`."""
    if any(isinstance(value, str) for value in values):
        raise TypeError("sql() takes no text as a value; pass table.dialect.string(text)")
    numbers = (Decimal(repr(value)) if isinstance(value, float) else value for value in values)
    return Fragment("(", tree.sql(template, *numbers), ")")
