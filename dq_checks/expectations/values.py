"""Rules on each value of a column, or on the values of a row."""

from abc import abstractmethod
from itertools import combinations
from typing import Annotated

from pydantic import Field

from dq_checks.binding import Table
from dq_checks.expectations.base import JUDGES_ROWS, ColumnExpectation, Expectation
from dq_checks.expectations.bounds import Bounded, Range, Ranged, is_nan, undecided
from dq_checks.expectations.keys import ColumnList, spoken
from dq_checks.expectations.sets import is_among
from dq_checks.options import Bound, ColumnRef, Text
from dq_checks.rules import Claim, RowRule
from dq_checks.sql import Sql, all_of, any_null, any_of, is_null, negated, sql
from dq_checks.wording import listed

MAX_PAIRS = 5000


class ValueRule(ColumnExpectation):
    """A kind that only has to say what must hold of one value. NULL is skipped."""

    @abstractmethod
    def holds(self, table: Table, value: Sql) -> Sql:
        """The condition, which is never asked about NULL."""

    def rule(self, table: Table) -> RowRule:
        shown = table.single(self.column_name)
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


class IsNull(ColumnExpectation, names=["expect_column_values_to_be_null"]):
    """Every value is NULL."""

    options = JUDGES_ROWS - {"nulls"}

    def claim(self) -> Claim:
        return Claim(self.column_name, "NULL")

    def rule(self, table: Table) -> RowRule:
        shown = table.columns([self.column_name])
        return RowRule(table, shown, any_null(*shown.values()))


class ValuesInRange(ValueRule, Ranged):
    def claim(self) -> Claim:
        return Claim(self.column_name, str(self.range))

    def holds(self, table: Table, value: Sql) -> Sql:
        return self.range.contains(table, value)


class Between(Bounded, ValuesInRange, names=["expect_column_values_to_be_between"]):
    """Every value is within the bounds. NaN never is."""


class AcceptedRange(ValuesInRange, names=["accepted_range"], label="between"):
    """Every value is within the bounds. NaN never is."""

    min_value: Bound | None = None
    max_value: Bound | None = None
    inclusive: bool = True

    @property
    def range(self) -> Range:
        return Range(self.min_value, self.max_value, strictly=not self.inclusive)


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
        return RowRule(
            table, table.columns(self.own_columns()), holds, any_of(is_null(first), undecided(second, holds))
        )


class GreaterThan(ColumnPair, names=["expect_column_pair_values_A_to_be_greater_than_B"]):
    """In each row A is greater than B or, with `or_equal`, at least B."""

    or_equal: bool = False

    def claim(self) -> Claim:
        return Claim(self.column_A, f"{'at least' if self.or_equal else 'greater than'} {self.column_B}")

    def holds(self, table: Table, first: Sql, second: Sql) -> Sql:
        greater = sql("({} >= {})" if self.or_equal else "({} > {})", first, second)
        return all_of(greater, negated(is_nan(table, first)))


class Equals(ColumnPair, names=["expect_column_pair_values_to_be_equal"]):
    """In each row A equals B."""

    def claim(self) -> Claim:
        return Claim(self.column_A, f"equal to {self.column_B}")

    def holds(self, table: Table, first: Sql, second: Sql) -> Sql:
        return sql("({} = {})", first, second)


class PairedWith(ColumnPair, names=["expect_column_pair_values_to_be_in_set"]):
    """In each row (A, B) is one of the pairs. Text is a value, with or without dbt's inner quotes."""

    value_pairs_set: Annotated[list[tuple[Text | None, Text | None]], Field(min_length=1, max_length=MAX_PAIRS)]

    def claim(self) -> Claim:
        pairs = [f"({listed(pair)})" for pair in self.value_pairs_set]
        return Claim(spoken(self.own_columns()), "one of", values=pairs)

    def holds(self, table: Table, first: Sql, second: Sql) -> Sql:
        partners: dict[str | None, list[str | None]] = {}
        for ours, theirs in self.value_pairs_set:
            partners.setdefault(_without_quotes(ours), []).append(_without_quotes(theirs))
        return any_of(*(all_of(is_among(table, first, [a]), is_among(table, second, b)) for a, b in partners.items()))

    def rule(self, table: Table) -> RowRule:
        rule = super().rule(table)
        # A row with a NULL is judged like any other if its pair is listed.
        rule.missing = all_of(rule.missing, negated(rule.holds))
        return rule


def _without_quotes(member: str | None) -> str | None:
    if member and len(member) > 1 and member[0] == member[-1] == "'":
        return member[1:-1].replace("''", "'")
    return member


class AllDifferent(ColumnList, names=["expect_select_column_values_to_be_unique_within_record"]):
    """Within each row, no two of the columns are equal. NULL equals nothing."""

    def claim(self) -> Claim:
        return Claim(spoken(self.column_list), "all different", "are", "are not")

    def rule(self, table: Table) -> RowRule:
        values = [value for text in self.column_list for value in table.columns([text]).values()]
        differences = (sql("coalesce({} <> {}, TRUE)", *pair) for pair in combinations(values, 2))
        return RowRule(table, table.columns(self.column_list), all_of(*differences), self.ignored(values))
