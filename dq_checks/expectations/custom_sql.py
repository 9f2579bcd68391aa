"""Checks that users write in SQL."""

from abc import abstractmethod
from typing import ClassVar

from dq_checks.binding import Table
from dq_checks.errors import CheckError
from dq_checks.expectations.base import READS_ROWS, Expectation, without_numbers
from dq_checks.expectations.bounds import Bounded, undecided
from dq_checks.measures import OCCURRENCES, Named, custom_aggregate
from dq_checks.options import ColumnRef, Expression, Options
from dq_checks.rules import AggregateRule, Claim, QueryRule, QueryValueRule, RowRule, Rule
from dq_checks.sql import Sql, sql
from dq_checks.sql.fragments import read_fragment


class OnExpression(Expectation):
    """The engine says whether the expression is about each row or is an aggregate."""

    expression: Expression

    def value(self, table: Table) -> Sql:
        return table.fragment(self.expression)

    @abstractmethod
    def holds(self, table: Table, value: Sql, computed: bool) -> Sql:
        """The condition on the expression's value."""

    def name_parts(self) -> list[str]:
        return [*self.own_columns(), without_numbers(self.expression), self.label]

    def rule(self, table: Table) -> Rule:
        value = self.value(table)
        shown = table.columns(self.own_columns()) | table.mentioned(self.expression)
        if table.accepts(sql("count({})", value)):
            return self._on_rows(table, shown, value.typed(table.type_of(value)))
        if table.accepts(value, Sql("*")):  # a window function
            named = Named("value", value, table.type_of(value))
            rule = self._on_rows(table, shown, named)
            rule.over = table.rows.extended(named, alias=table.alias)
            return rule
        query = table.unfiltered.grouped(table.group_keys, Named("value", custom_aggregate(value)), OCCURRENCES).select(
            Sql("dq_value")
        )
        value = custom_aggregate(value.typed(next(iter(table.catalog.engine.describe(query).values()))))
        if table.options.mostly is not None or table.options.nulls:
            raise CheckError("'mostly' and 'nulls' have no meaning for an aggregate expression")
        return AggregateRule(table, value, self.holds(table, value, computed=True))

    def _on_rows(self, table: Table, shown: dict[str, Sql], value: Sql) -> RowRule:
        holds = self.holds(table, value, computed=False)
        return RowRule(table, shown or {self.expression: value}, holds, undecided(value, holds))


class IsTrue(OnExpression, names=["expression_is_true"]):
    """SQL about each row, or an aggregate, is true. A result of NULL is skipped.

    Under a column, the expression continues the column's name, as in `>= 0`. `test_condition` continues the
    expression likewise.
    """

    column_name: ColumnRef | None = None
    test_condition: Expression | None = None

    def own_columns(self) -> list[str]:
        return [self.column_name] if self.column_name else []

    def claim(self) -> Claim:
        return Claim(" ".join(filter(None, [self.column_name, self.expression, self.test_condition])), "true")

    def value(self, table: Table) -> Sql:
        value = table.fragment(self.expression, after=table.column(self.column_name) if self.column_name else None)
        return self._tested(table, value) if self._decides_on_null(table) else value

    def holds(self, table: Table, value: Sql, computed: bool) -> Sql:
        return value if self._decides_on_null(table) else self._tested(table, value)

    def _tested(self, table: Table, value: Sql) -> Sql:
        return table.fragment(self.test_condition, after=value) if self.test_condition else value

    def _decides_on_null(self, table: Table) -> bool:
        """A condition such as `is not null` is made part of the value, so that NULL is judged and not skipped."""
        words = read_fragment(self.test_condition, table.dialect.name).words if self.test_condition else frozenset()
        return bool(words & {"is", "isnull", "notnull", "null"})


class ExpressionBetween(Bounded, OnExpression, names=["expression_between"], label="between"):
    """SQL about each row, or an aggregate, is within the bounds."""

    def claim(self) -> Claim:
        return Claim(self.expression, str(self.range))

    def holds(self, table: Table, value: Sql, computed: bool) -> Sql:
        return self.range.contains(table, value, computed=computed)


class OnQuery(Expectation):
    options: ClassVar[frozenset[str]] = READS_ROWS - {"group_by"}
    query: Expression

    def validate_with(self, options: Options) -> None:
        if options.filters and "{table}" not in "".join(self.query.split()):
            raise ValueError("a filter applies to {table}, which the query does not use")


class QueryIsEmpty(OnQuery, names=["expect_query_to_return_no_rows"]):
    """A SELECT returns no rows. `{table}` is the asset, filtered as the check is; `ref('key')` is another."""

    options = OnQuery.options - {"on_empty"}

    def claim(self) -> Claim:
        return Claim("the query", "no rows", "returns")

    def rule(self, table: Table) -> QueryRule:
        return QueryRule(table, self.query)


class QueryValueBetween(Bounded, OnQuery, names=["expect_query_value_to_be_between"]):
    """A SELECT returns one value, within the bounds. `{table}` and `ref('key')` are as above."""

    def claim(self) -> Claim:
        return Claim("the query's value", str(self.range))

    def rule(self, table: Table) -> QueryValueRule:
        return QueryValueRule(table, self.query, lambda value: self.range.contains(table, value, computed=True))
