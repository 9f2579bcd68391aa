"""Bounds on one value that sums up a column."""

from abc import abstractmethod
from decimal import Decimal
from typing import ClassVar

from dq_checks.binding import Table
from dq_checks.expectations.base import READS_ROWS, ColumnExpectation
from dq_checks.expectations.bounds import Bounded, Range
from dq_checks.measures import aggregate, count, quantile, ratio
from dq_checks.rules import AggregateRule, Claim
from dq_checks.sql import FALSE, Sql, is_null, negated


def ratio_rule(table: Table, range: Range, numerator: Sql, denominator: Sql, missing: Sql = FALSE) -> AggregateRule:
    holds = range.contains_ratio(table, numerator, denominator)
    return AggregateRule(table, ratio(numerator, denominator), holds, missing)


class AggregateBetween(Bounded, ColumnExpectation):
    """A kind that only has to say which aggregate of the column it bounds."""

    options = READS_ROWS
    noun: ClassVar[str]
    lies_among_values: ClassVar[bool] = True
    """If so, bounds are rounded to the precision of a floating-point column."""
    is_computed: ClassVar[bool] = True
    """If so, on a floating-point column it is allowed a rounding error."""

    @abstractmethod
    def value(self, table: Table, column: Sql) -> Sql:
        """The aggregate."""

    def claim(self) -> Claim:
        return Claim(f"the {self.noun} of {self.column_name}", str(self.range))

    def rule(self, table: Table) -> AggregateRule:
        column = table.column(self.column_name)
        value = self.value(table, column)
        like = column if self.lies_among_values and column.type.is_float else value
        holds = self.range.contains(table, value, like, self.is_computed and column.type.is_float)
        return AggregateRule(table, value, holds, is_null(column))


class MinBetween(AggregateBetween, names=["expect_column_min_to_be_between"]):
    """The smallest value is within the bounds."""

    noun = "minimum"
    is_computed = False

    def value(self, table: Table, column: Sql) -> Sql:
        return aggregate("min", column)


class MaxBetween(AggregateBetween, names=["expect_column_max_to_be_between"]):
    """The largest value is within the bounds."""

    noun = "maximum"
    is_computed = False

    def value(self, table: Table, column: Sql) -> Sql:
        return aggregate("max", column)


class SumBetween(AggregateBetween, names=["expect_column_sum_to_be_between"]):
    """The sum is within the bounds."""

    noun = "sum"
    lies_among_values = False

    def value(self, table: Table, column: Sql) -> Sql:
        return aggregate("sum", column)


class MeanBetween(AggregateBetween, names=["expect_column_mean_to_be_between"]):
    """The mean is within the bounds."""

    noun = "mean"

    def value(self, table: Table, column: Sql) -> Sql:
        return aggregate("avg", column)

    def rule(self, table: Table) -> AggregateRule:
        column = table.column(self.column_name)
        if not column.type.is_exact:
            return super().rule(table)
        return ratio_rule(table, self.range, aggregate("sum", column), count(negated(is_null(column))), is_null(column))


class MedianBetween(AggregateBetween, names=["expect_column_median_to_be_between"]):
    """The median, exact and interpolated, is within the bounds."""

    noun = "median"

    def value(self, table: Table, column: Sql) -> Sql:
        return quantile(column, Decimal("0.5"), table.dialect)
