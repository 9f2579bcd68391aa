"""Rules on each value of a column, or on the values of a row."""

from abc import abstractmethod

from dq_checks.binding import Table
from dq_checks.expectations.base import JUDGES_ROWS, ColumnExpectation, Expectation
from dq_checks.expectations.bounds import Bounded, is_nan, undecided
from dq_checks.options import ColumnRef
from dq_checks.rules import Claim, RowRule
from dq_checks.sql import Sql, all_of, any_null, negated, sql


class ValueRule(ColumnExpectation):
    """A kind that only has to say what must hold of one value. NULL is skipped."""

    @abstractmethod
    def holds(self, table: Table, value: Sql) -> Sql:
        """The condition, which is never asked about NULL."""

    def rule(self, table: Table) -> RowRule:
        shown = table.columns([self.column_name])
        (value,) = shown.values()
        holds = self.holds(table, value)
        return RowRule(table, shown, holds, undecided(value, holds))


class NotNull(ColumnExpectation, names=["not_null", "expect_column_values_to_not_be_null"]):
    """No value is NULL."""

    options = JUDGES_ROWS - {"nulls"}

    def claim(self) -> Claim:
        return Claim(self.column_name, "", "has a value", "is NULL")

    def rule(self, table: Table) -> RowRule:
        shown = table.columns([self.column_name])
        return RowRule(table, shown, negated(any_null(*shown.values())))


class Between(Bounded, ValueRule, names=["expect_column_values_to_be_between"]):
    """Every value is within the bounds. NaN never is."""

    def claim(self) -> Claim:
        return Claim(self.column_name, str(self.range))

    def holds(self, table: Table, value: Sql) -> Sql:
        return self.range.contains(table, value)


class ColumnPair(Expectation):
    """A kind that compares two values of each row. A row in which either is NULL is skipped."""

    column_A: ColumnRef
    column_B: ColumnRef

    def own_columns(self) -> list[str]:
        return [self.column_A, self.column_B]

    def name_parts(self) -> list[str]:
        return [self.column_A, self.label, self.column_B]

    @abstractmethod
    def holds(self, table: Table, first: Sql, second: Sql) -> Sql:
        """The condition, which is never asked about NULL."""

    def rule(self, table: Table) -> RowRule:
        first, second = map(table.column, self.own_columns())
        holds = self.holds(table, first, second)
        return RowRule(table, table.columns(self.own_columns()), holds, any_null(first, second))


class GreaterThan(ColumnPair, names=["expect_column_pair_values_A_to_be_greater_than_B"]):
    """In each row A is greater than B or, with `or_equal`, at least B."""

    or_equal: bool = False

    def claim(self) -> Claim:
        return Claim(self.column_A, f"{'at least' if self.or_equal else 'greater than'} {self.column_B}")

    def holds(self, table: Table, first: Sql, second: Sql) -> Sql:
        greater = sql("({} >= {})" if self.or_equal else "({} > {})", first, second)
        return all_of(greater, negated(is_nan(table, first)))
