"""Aggregates that must agree with those of another table."""

from decimal import Decimal
from functools import partial
from typing import Annotated, ClassVar

from pydantic import Field, model_validator

from dq_checks.binding import Table
from dq_checks.errors import CheckError
from dq_checks.expectations.base import READS_ROWS, ColumnExpectation, Counting, Expectation, without_numbers
from dq_checks.expectations.bounds import are_equal
from dq_checks.measures import count, custom_aggregate, distinct_count
from dq_checks.options import AssetRef, ColumnRef, Expression, Number, OneOrMany, Options
from dq_checks.rules import Claim, ComparisonRule
from dq_checks.sql import DOUBLE, Sql, all_of, any_of, sql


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


class EqualRowCount(Counting, names=["equal_rowcount"], label="row_count_matches"):
    """The number of rows is that of another table. As in dbt, counts the difference in rows."""

    compare_model: AssetRef
    condition: ClassVar[str] = "({0} = {1})"
    difference: ClassVar[str] = "abs({0} - {1})"

    def claim(self) -> Claim:
        return Claim("the row count", f"that of {self.compare_model.short}")

    def rule(self, table: Table) -> ComparisonRule:
        other = table.other(self.compare_model, table.options.row_condition, table.options.group_by)
        agrees, weight = partial(sql, self.condition), partial(sql, self.difference)
        return ComparisonRule(table, count(), other, count(), agrees, weight)


class FewerRowsThan(EqualRowCount, names=["fewer_rows_than"]):
    """There are fewer rows than in another table. As in dbt, counts the rows too many, and 1 for a tie."""

    condition = "({0} < {1})"
    difference = "greatest({0} - {1}, 1)"

    def claim(self) -> Claim:
        return Claim("the row count", f"below that of {self.compare_model.short}")


class DistinctCountMatches(
    Comparison, ColumnExpectation, Counting, names=["expect_column_distinct_count_to_equal_other_table"]
):
    """The number of distinct values is that of a column of another table, or of this one."""

    compare_column_name: ColumnRef | None = None

    def claim(self) -> Claim:
        theirs = f"{self.compare_column_name or self.column_name} in {self.other_name}"
        return Claim(f"the number of distinct {self.column_name}", f"that of {theirs}")

    def rule(self, table: Table) -> ComparisonRule:
        other = self.other(table)
        ours, theirs = table.column(self.column_name), other.column(self.compare_column_name or self.column_name)
        return ComparisonRule(table, distinct_count(ours), other, distinct_count(theirs), partial(are_equal, table))


class AggregateMatches(
    Comparison, names=["expect_table_aggregation_to_equal_other_table", "equal_expression"], label="matches"
):
    """An aggregate equals one of another table, within `tolerance` or the fraction `tolerance_percent` of ours."""

    options = READS_ROWS
    expression: Expression
    compare_expression: Expression | None = None
    tolerance: Number = Decimal(0)
    tolerance_percent: Number | None = None

    def name_parts(self) -> list[str]:
        return [without_numbers(self.expression), self.label]

    def claim(self) -> Claim:
        slack = f"{self.tolerance_percent:%}" if self.tolerance_percent else self.tolerance
        theirs = f"{self.compare_expression or 'that'} of {self.other_name}"
        return Claim(self.expression, f"within {slack} of {theirs}" if slack else theirs)

    def rule(self, table: Table) -> ComparisonRule:
        other = self.other(table)
        ours = custom_aggregate(table.expression(self.expression))
        theirs = custom_aggregate(other.expression(self.compare_expression or self.expression))
        return ComparisonRule(table, ours, other, theirs, partial(self._agree, table))

    def _agree(self, table: Table, ours: Sql, theirs: Sql) -> Sql:
        if not (self.tolerance or self.tolerance_percent):
            return are_equal(table, ours, theirs)
        gap = sql("abs({} - {})", ours, theirs, type=DOUBLE if ours.type.is_float else theirs.type)
        allowed = (
            sql("({} * abs({}))", self.tolerance_percent, ours) if self.tolerance_percent else sql("{}", self.tolerance)
        )
        within = any_of(sql("({} <= {})", gap, allowed), are_equal(table, gap, allowed))
        finite = [table.dialect.is_finite(side) for side in (ours, theirs) if side.type.is_float]
        return any_of(are_equal(table, ours, theirs), all_of(within, *finite))


class CardinalityMatches(ColumnExpectation, names=["cardinality_equality"]):
    """Each value, NULL too, occurs as often as in `field` of the asset `to`. Counts each side that differs."""

    options = READS_ROWS
    to: AssetRef
    field: ColumnRef

    @property
    def compares_partitions(self) -> bool:
        return True

    def copied_columns(self) -> list[tuple[str, str, str]]:
        return [(self.column_name, self.to, self.field)]

    def claim(self) -> Claim:
        return Claim(self.column_name, f"as frequent as {self.to.short}.{self.field}")

    def rule(self, table: Table) -> ComparisonRule:
        other = table.other(self.to, table.options.row_condition, table.options.group_by)
        sides = "(least({0}, 1) + least({1}, 1))"
        return _same_rows(table, table.columns([self.column_name]), other, other.columns([self.field]), sides, "value")


class RowsMatch(Expectation, names=["equality"]):
    """Both tables have the same rows, equally often. Numbers are rounded to `precision`. Counts odd rows."""

    options = READS_ROWS - {"group_by"}
    compare_model: AssetRef
    compare_columns: Annotated[list[ColumnRef], OneOrMany] | None = None
    exclude_columns: Annotated[list[ColumnRef], OneOrMany] | None = None
    precision: Annotated[int, Field(ge=0, le=30)] | None = None

    @model_validator(mode="after")
    def _one_list(self) -> "RowsMatch":
        if self.compare_columns and self.exclude_columns:
            raise ValueError("takes compare_columns or exclude_columns, not both")
        return self

    def claim(self) -> Claim:
        return Claim("the row", f"as frequent as in {self.compare_model.short}")

    def rule(self, table: Table) -> ComparisonRule:
        other = table.other(self.compare_model, table.options.row_condition)
        excluded = {table.schema.require(name).name for name in self.exclude_columns or []}
        names = self.compare_columns or [name for name in table.schema.columns if name not in excluded]
        if not names:
            raise CheckError("every column is excluded")
        ours, theirs = (self._rounded(side, names) for side in (table, other))
        return _same_rows(table, ours, other, theirs, "abs({0} - {1})", "distinct row")

    def _rounded(self, table: Table, names: list[str]) -> dict[str, Sql]:
        columns = table.columns(names)
        if self.precision is None:
            return columns
        return {n: table.dialect.rounded(v, self.precision) if v.type.is_number else v for n, v in columns.items()}


def _same_rows(
    table: Table, ours: dict[str, Sql], other: Table, theirs: dict[str, Sql], weight: str, unit: str
) -> ComparisonRule:
    left, right = table.regrouped(table.groups | ours), other.regrouped(other.groups | theirs)
    return ComparisonRule(left, count(), right, count(), partial(sql, "({} = {})"), partial(sql, weight), unit, "pass")
