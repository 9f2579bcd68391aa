"""The number of rows."""

from dq_checks.binding import Table
from dq_checks.expectations.base import Counting
from dq_checks.expectations.bounds import Bounded, Exactly, Ranged
from dq_checks.measures import count
from dq_checks.rules import AggregateRule, Claim


class RowCount(Counting, Ranged):
    def claim(self) -> Claim:
        return Claim("the row count", str(self.range))

    def rule(self, table: Table) -> AggregateRule:
        return AggregateRule(table, count(), self.range.contains(table, count()))


class RowCountBetween(Bounded, RowCount, names=["expect_table_row_count_to_be_between"]):
    """The number of rows is within the bounds."""


class RowCountEquals(Exactly, RowCount, names=["expect_table_row_count_to_equal"]):
    """The number of rows is `value`."""
