"""Keys: unique within a table, and present in another."""

from typing import Annotated, Literal

from pydantic import model_validator

from dq_checks.binding import Table
from dq_checks.expectations.base import JUDGES_ROWS, ColumnExpectation, Expectation
from dq_checks.options import AnyCase, AssetRef, ColumnRefs, Expression
from dq_checks.rules import Claim, KeyRule, ReferenceRule
from dq_checks.sql import FALSE, Sql, all_of, any_null, any_of, is_null


def spoken(columns: list[str]) -> str:
    return columns[0] if len(columns) == 1 else f"({', '.join(columns)})"


class Unique(ColumnExpectation, names=["unique", "expect_column_values_to_be_unique"]):
    """No value occurs twice. Counts the repeated values; for `mostly`, all their rows fail."""

    def claim(self) -> Claim:
        return Claim(self.column_name, "unique")

    def rule(self, table: Table) -> KeyRule:
        key = table.columns([self.column_name])
        return KeyRule(table, key, any_null(*key.values()))


class ColumnList(Expectation):
    """A kind about several columns, which leaves out rows as `ignore_row_if` says."""

    column_list: ColumnRefs
    quote_columns: bool = False
    ignore_row_if: Annotated[Literal["all_values_are_missing", "any_value_is_missing"], AnyCase] = (
        "all_values_are_missing"
    )

    def own_columns(self) -> list[str]:
        return self.column_list

    def ignored(self, values: list[Sql]) -> Sql:
        return any_null(*values) if self.ignore_row_if == "any_value_is_missing" else all_of(*map(is_null, values))


class CompoundUnique(ColumnList, names=["expect_compound_columns_to_be_unique"], label="unique"):
    """No combination of values occurs twice. In rows that are not ignored, NULL equals NULL."""

    def claim(self) -> Claim:
        return Claim(spoken(self.column_list), "unique")

    def rule(self, table: Table) -> KeyRule:
        keys = table.columns(self.column_list)
        return KeyRule(table, keys, self.ignored(list(keys.values())))


class UniqueCombination(Expectation, names=["unique_combination_of_columns"], label="unique"):
    """No combination of values occurs twice. NULL equals NULL, and no row is left out."""

    options = JUDGES_ROWS - {"nulls"}
    combination_of_columns: ColumnRefs
    quote_columns: bool = False

    def own_columns(self) -> list[str]:
        return self.combination_of_columns

    def claim(self) -> Claim:
        return Claim(spoken(self.combination_of_columns), "unique")

    def rule(self, table: Table) -> KeyRule:
        return KeyRule(table, table.columns(self.combination_of_columns), FALSE)


class Determines(Expectation, names=["functional_dependency"]):
    """Rows that agree in `column_name` (one or several) agree in `determines`. Counts the keys that do not."""

    column_name: ColumnRefs
    determines: ColumnRefs

    def own_columns(self) -> list[str]:
        return [*self.column_name, *self.determines]

    def name_parts(self) -> list[str]:
        return [*self.column_name, self.label, *self.determines]

    def claim(self) -> Claim:
        return Claim(spoken(self.column_name), spoken(self.determines), "determines", "does not determine")

    def rule(self, table: Table) -> KeyRule:
        keys, dependents = table.columns(self.column_name), table.columns(self.determines)
        # A NULL in one dependent must not hide a conflict in another.
        lacking = (any_of if table.options.nulls == "fail" else all_of)(*map(is_null, dependents.values()))
        return KeyRule(table, keys, any_of(any_null(*keys.values()), lacking), dependents)


class References(Expectation, names=["relationships"]):
    """Every value occurs in `field` of the asset `to`. Lists make a composite key. Counts orphan rows."""

    column_name: ColumnRefs
    to: AssetRef
    field: ColumnRefs

    @model_validator(mode="after")
    def _keys_pair_up(self) -> "References":
        if len(self.column_name) != len(self.field):
            raise ValueError("column_name and field must list the same number of columns")
        return self

    def own_columns(self) -> list[str]:
        return self.column_name

    def copied_columns(self) -> list[tuple[str, str, str]]:
        return [(ours, self.to, theirs) for ours, theirs in zip(self.column_name, self.field, strict=True)]

    def claim(self) -> Claim:
        return Claim(spoken(self.column_name), f"found in {self.to.short}.{spoken(self.field)}")

    def parent(self, table: Table) -> Table:
        return table.other(self.to)

    def rule(self, table: Table) -> ReferenceRule:
        return ReferenceRule(table, self.column_name, self.parent(table), self.field)


class ReferencesWhere(References, names=["relationships_where"], label="references"):
    """As `relationships`, with a filter on each side."""

    from_condition: Expression | None = None
    to_condition: Expression | None = None

    def parent(self, table: Table) -> Table:
        return table.other(self.to, self.to_condition)

    def rule(self, table: Table) -> ReferenceRule:
        if self.from_condition:
            table.rows = table.rows.narrowed(table.fragment(self.from_condition))
        return super().rule(table)
