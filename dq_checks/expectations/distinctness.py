"""How many values a column has, and how many different ones."""

from decimal import Decimal

from dq_checks.binding import Table
from dq_checks.expectations.aggregates import ratio_rule
from dq_checks.expectations.base import READS_ROWS, ColumnExpectation, Counting
from dq_checks.expectations.bounds import Bounded, Exactly, Range, Ranged
from dq_checks.measures import count, distinct_count, only_where
from dq_checks.options import Share
from dq_checks.rules import AggregateRule, Claim
from dq_checks.sql import is_null, negated, sql


class DistinctCount(ColumnExpectation, Counting, Ranged):
    def claim(self) -> Claim:
        return Claim(f"the number of distinct {self.column_name}", str(self.range))

    def rule(self, table: Table) -> AggregateRule:
        column = table.column(self.column_name)
        value = distinct_count(column)
        return AggregateRule(table, value, self.range.contains(table, value), is_null(column))


class DistinctCountBetween(Bounded, DistinctCount, names=["expect_column_unique_value_count_to_be_between"]):
    """The number of distinct values, without NULL, is within the bounds."""


class DistinctCountEquals(Exactly, DistinctCount, names=["expect_column_distinct_count_to_equal"]):
    """The number of distinct values, without NULL, is `value`."""


class DistinctCountAbove(Exactly, DistinctCount, names=["expect_column_distinct_count_to_be_greater_than"]):
    """There are more than `value` distinct values, without NULL."""

    @property
    def range(self) -> Range:
        return Range(self.value, None, strictly=True)


class DistinctCountBelow(Exactly, DistinctCount, names=["expect_column_distinct_count_to_be_less_than"]):
    """There are fewer than `value` distinct values, without NULL."""

    @property
    def range(self) -> Range:
        return Range(None, self.value, strictly=True)


class NotConstant(DistinctCount, names=["not_constant"]):
    """There is more than one distinct value, without NULL."""

    @property
    def range(self) -> Range:
        return Range("1", None, strictly=True)


class DistinctShareBetween(
    Bounded, ColumnExpectation, names=["expect_column_proportion_of_unique_values_to_be_between"]
):
    """The number of distinct values, divided by that of values that are not NULL, is within the bounds."""

    options = READS_ROWS

    def claim(self) -> Claim:
        return Claim(f"the share of distinct {self.column_name}", str(self.range))

    def rule(self, table: Table) -> AggregateRule:
        column = table.column(self.column_name)
        return ratio_rule(table, self.range, distinct_count(column), count(negated(is_null(column))), is_null(column))


class NotNullShare(ColumnExpectation, Ranged, names=["not_null_proportion"]):
    """The share of rows with a value is within the bounds."""

    options = READS_ROWS
    at_least: Share
    at_most: Share = Decimal(1)

    @property
    def range(self) -> Range:
        return Range(f"{self.at_least:f}", f"{self.at_most:f}")

    def claim(self) -> Claim:
        return Claim(f"the share of rows with {self.column_name}", str(self.range))

    def rule(self, table: Table) -> AggregateRule:
        return ratio_rule(table, self.range, count(negated(is_null(table.column(self.column_name)))), count())


class AtLeastOne(ColumnExpectation, names=["at_least_one"]):
    """Some value is not NULL. No rows fails, also under a filter."""

    options = READS_ROWS

    def claim(self) -> Claim:
        return Claim(f"the number of values of {self.column_name}", "at least 1")

    def rule(self, table: Table) -> AggregateRule:
        values = count(negated(is_null(table.column(self.column_name))))
        observed = only_where(sql("{} > 0", count()), values)
        return AggregateRule(table, observed, sql("({} > 0)", values), demands_data=True)
