"""Bounds on one value that sums up a column."""

from abc import abstractmethod
from decimal import Decimal
from typing import ClassVar

from dq_checks.binding import Table
from dq_checks.expectations.base import READS_ROWS, ColumnExpectation, Expectation
from dq_checks.expectations.bounds import Bounded, Range, are_equal
from dq_checks.expectations.keys import spoken
from dq_checks.measures import aggregate, count, deviation, only_where, quantile
from dq_checks.options import Bound, ColumnRefs, Share
from dq_checks.rules import AggregateRule, Claim
from dq_checks.sql import DOUBLE, FALSE, Sql, all_of, is_null, joined, negated, sql
from dq_checks.sql.values import is_value


def ratio_rule(table: Table, range: Range, numerator: Sql, denominator: Sql, missing: Sql = FALSE) -> AggregateRule:
    holds = range.contains_ratio(table, numerator, denominator)
    return AggregateRule(table, table.dialect.ratio(numerator, denominator), holds, missing)


class AggregateBetween(Bounded, ColumnExpectation):
    """A kind that only has to say which aggregate of the column it bounds."""

    options = READS_ROWS
    noun: ClassVar[str]
    lies_among_values: ClassVar[bool] = True
    """If so, bounds are rounded to the precision of a floating-point column."""

    @abstractmethod
    def value(self, table: Table, column: Sql) -> Sql:
        """The aggregate."""

    def has_rounding_error(self, column: Sql) -> bool:
        return column.type.is_float

    def claim(self) -> Claim:
        return Claim(f"the {self.noun} of {self.column_name}", str(self.range))

    def rule(self, table: Table) -> AggregateRule:
        column = table.column(self.column_name)
        value = self.value(table, column)
        like = column if self.lies_among_values and column.type.is_float else value
        holds = self.range.contains(table, value, like, self.has_rounding_error(column))
        return AggregateRule(table, value, holds, is_null(column))


class MinBetween(AggregateBetween, names=["expect_column_min_to_be_between"]):
    """The smallest value is within the bounds."""

    noun = "minimum"

    def has_rounding_error(self, column: Sql) -> bool:
        return False

    def value(self, table: Table, column: Sql) -> Sql:
        return aggregate("min", column)


class MaxBetween(MinBetween, names=["expect_column_max_to_be_between"]):
    """The largest value is within the bounds."""

    noun = "maximum"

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


class QuantileBetween(AggregateBetween, names=["expect_column_quantile_values_to_be_between"]):
    """The quantile, exact and interpolated, is within the bounds."""

    quantile: Share

    def name_parts(self) -> list[str]:
        return [self.column_name, f"p{(self.quantile * 100).normalize():f}", "between"]

    def claim(self) -> Claim:
        return Claim(f"the {self.quantile} quantile of {self.column_name}", str(self.range))

    def value(self, table: Table, column: Sql) -> Sql:
        return quantile(column, self.quantile, table.dialect)


class StdevBetween(AggregateBetween, names=["expect_column_stdev_to_be_between"]):
    """The sample standard deviation is within the bounds. That of a single value is undefined."""

    noun = "standard deviation"
    lies_among_values = False

    def has_rounding_error(self, column: Sql) -> bool:
        return True

    def value(self, table: Table, column: Sql) -> Sql:
        return deviation(column, table.dialect)


class SumEquals(Expectation, names=["expect_multicolumn_sum_to_equal"]):
    """The grand total of the columns is `sum_total`: a number, or the sum of another column."""

    options = READS_ROWS
    column_list: ColumnRefs
    sum_total: Bound

    def own_columns(self) -> list[str]:
        return self.column_list

    def claim(self) -> Claim:
        wanted = self.sum_total if is_value(self.sum_total) else f"that of {self.sum_total}"
        return Claim(f"the sum of {spoken(self.column_list)}", f"equal to {wanted}")

    def rule(self, table: Table) -> AggregateRule:
        sums: list[Sql] = [aggregate("sum", table.column(name)) for name in self.column_list]
        is_float = any(part.type.is_float for part in sums)
        added = joined((sql("coalesce({}, 0)", part) for part in sums), " + ")
        has_values = negated(all_of(*map(is_null, sums)))
        value = only_where(has_values, added).typed(DOUBLE if is_float else sums[0].type)
        number = is_value(self.sum_total)
        wanted = table.bound(self.sum_total, value) if number else aggregate("sum", table.column(self.sum_total))
        return AggregateRule(table, value, are_equal(table, value, wanted))
