"""Aggregates that must agree with those of another table."""

from decimal import Decimal
from typing import Annotated

from dq_checks.binding import Table
from dq_checks.expectations.base import Counting, Expectation
from dq_checks.measures import count
from dq_checks.options import AssetRef, ColumnRef, Expression, Number, OneOrMany, Options
from dq_checks.rules import Claim, ComparisonRule
from dq_checks.sql import sql


class Comparison(Expectation):
    """Each `compare_` argument defaults to its twin on this side."""

    compare_model: AssetRef | None = None
    compare_group_by: Annotated[list[ColumnRef], OneOrMany] = []
    compare_row_condition: Expression | None = None

    def validate_with(self, options: Options) -> None:
        if self.compare_group_by and len(self.compare_group_by) != len(options.group_by):
            raise ValueError("group_by and compare_group_by must list the same number of columns")

    @property
    def other_name(self) -> str:
        return self.compare_model.short if self.compare_model else "this table"

    def other(self, table: Table) -> Table:
        where = self.compare_row_condition or table.options.row_condition
        return table.other(self.compare_model, where, self.compare_group_by or table.options.group_by)


class RowCountMatches(
    Comparison,
    Counting,
    names=[
        "expect_table_row_count_to_equal_other_table",
        "expect_table_row_count_to_equal_other_table_times_factor",
    ],
):
    """The number of rows is that of another table, times `factor`."""

    compare_model: AssetRef
    factor: Number = Decimal(1)

    def claim(self) -> Claim:
        times = "" if self.factor == 1 else f"{self.factor} times "
        return Claim("the row count", f"{times}that of {self.other_name}")

    def rule(self, table: Table) -> ComparisonRule:
        return ComparisonRule(
            table,
            count(),
            self.other(table),
            count(),
            lambda ours, theirs: sql("({} = {} * {})", ours, theirs, self.factor),
        )
