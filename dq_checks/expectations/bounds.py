"""The arguments `min_value`, `max_value` and `strictly`, which many kinds share."""

from abc import abstractmethod
from datetime import datetime, time
from decimal import Decimal
from functools import lru_cache
from typing import Any

from pydantic import model_validator

from dq_checks.binding import Table
from dq_checks.errors import CheckError
from dq_checks.expectations.base import Expectation
from dq_checks.options import Bound
from dq_checks.sql import FALSE, Family, Fragment, Sql, all_of, any_of, is_null, negated, sql
from dq_checks.sql.values import parse_number, parse_time

FLOAT_SLACK = Decimal("1e-9")
"""The relative error within which computed floating-point aggregates are equal."""
ROUNDING_ERROR = Decimal("1e-12")
"""The relative error by which they may miss a bound."""


class Ranged(Expectation):
    """A kind whose arguments give a range. It is combined with a class that says which arguments."""

    @property
    @abstractmethod
    def range(self) -> "Range":
        """Where the value must lie."""

    @model_validator(mode="after")
    def _has_a_range(self) -> "Ranged":
        require_range(self.range.low, self.range.high)
        return self


class Exactly(Ranged):
    value: Bound

    @property
    def range(self) -> "Range":
        return Range(self.value, self.value)


class Bounded(Ranged):
    min_value: Bound | None = None
    max_value: Bound | None = None
    strictly: bool = False

    @property
    def range(self) -> "Range":
        return Range(self.min_value, self.max_value, self.strictly)


class Range:
    def __init__(self, low: str | None, high: str | None, strictly: bool = False) -> None:
        self.low = low
        self.high = high
        self.strictly = strictly

    def __str__(self) -> str:
        if self.low is None:
            return f"{'below' if self.strictly else 'at most'} {self.high}"
        if self.high is None:
            return f"{'above' if self.strictly else 'at least'} {self.low}"
        if self.low == self.high and not self.strictly:
            return f"equal to {self.low}"
        return f"{'strictly ' if self.strictly else ''}between {self.low} and {self.high}"

    def contains(self, table: Table, value: Sql, like: Sql | None = None, computed: bool = False) -> Sql:
        """Bounds take the precision of `like`. A `computed` float is allowed its rounding error."""
        if value.type.family is Family.TEXT:
            value = like = self._comparable(table, value)
        conditions = self._not_nan(table, value)
        for comparison, bound in self._limits(table, like or value):
            within = Sql("(", value, comparison, bound, ")")
            if computed and value.type.is_float:
                equal = nearly_equal(value, bound, FLOAT_SLACK if self.low == self.high else ROUNDING_ERROR)
                within = all_of(within, negated(equal)) if self.strictly else any_of(within, equal)
            conditions += [within, negated(is_nan(table, bound))] if bound.has(Fragment) else [within]
        return all_of(*conditions)

    def _comparable(self, table: Table, text: Sql) -> Sql:
        """As text, `Mar 1` would come after every ISO date, and 10:00 after a space before 09:00 after a T."""
        bounds = [bound for bound in (self.low, self.high) if bound]
        if any(parse_number(bound) is not None for bound in bounds):
            raise CheckError(
                "the column is text, and the bound a number; cast it, or find the values that are no numbers"
            )
        return table.read_as_time(text) if any(map(parse_time, bounds)) else text

    def contains_ratio(self, table: Table, numerator: Sql, denominator: Sql) -> Sql:
        """Exact, because nothing is divided."""
        limits = self._limits(table, numerator)
        return all_of(
            *self._not_nan(table, numerator),
            *(Sql("(", numerator, sign, bound, " * ", denominator, ")") for sign, bound in limits),
        )

    def _not_nan(self, table: Table, value: Sql) -> list[Sql]:
        """Every engine puts NaN above all numbers, so a number as the upper bound rules it out already."""
        return [] if self.high and parse_number(self.high) is not None else [negated(is_nan(table, value))]

    def _limits(self, table: Table, like: Sql) -> list[tuple[str, Sql]]:
        or_equal = "" if self.strictly else "="
        limits = ((">", self.low), ("<", self.high))
        return [(f" {sign}{or_equal} ", table.bound(text, like)) for sign, text in limits if text is not None]


def undecided(value: Sql, condition: Sql) -> Sql:
    """Where a row has no answer: its value is NULL, or a user's SQL makes the condition NULL."""
    return any_of(is_null(value), is_null(condition)) if condition.has(Fragment) else is_null(value)


def is_nan(table: Table, value: Sql) -> Sql:
    return table.dialect.is_nan(value) if value.type.may_be_nan else FALSE


def nearly_equal(left: Sql, right: Sql, slack: Decimal = FLOAT_SLACK) -> Sql:
    """Strictly within the slack, so that an infinity is near nothing but itself."""
    return sql("({0} = {1} OR abs({0} - {1}) < {2} * greatest(abs({0}), abs({1})))", left, right, slack)


def are_equal(table: Table, left: Sql, right: Sql) -> Sql:
    """For computed values: floats are allowed their rounding error, and NaN equals nothing."""
    if left.type.is_float or right.type.is_float:
        return all_of(nearly_equal(left, right), negated(is_nan(table, left)), negated(is_nan(table, right)))
    return sql("({} = {})", left, right)


@lru_cache(maxsize=1024)
def require_range(low: str | None, high: str | None) -> None:
    if low is None and high is None:
        raise ValueError("needs min_value, max_value or both")
    if any(number is not None and number.is_nan() for number in map(parse_number, (low or "", high or ""))):
        raise ValueError("NaN cannot be a bound")
    (low_sort, first), (high_sort, last) = _in_order(low or ""), _in_order(high or "")
    if low_sort and low_sort == high_sort and first > last:
        raise ValueError(f"the lower bound {low} is above the upper bound {high}")


def _in_order(bound: str) -> tuple[str, Any]:
    """A sort of value, and the value. Two of one sort can be compared before the table is known."""
    moment = parse_time(bound)
    if moment is None:
        number = parse_number(bound)
        return ("" if number is None else "number"), number
    instant = moment if isinstance(moment, datetime) else datetime.combine(moment, time.min)
    return ("zoned" if instant.tzinfo else "local"), instant
