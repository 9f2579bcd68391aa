"""Keys: unique within a table, and present in another."""

from typing import Annotated, Literal

from pydantic import model_validator

from dq_checks.binding import Table
from dq_checks.expectations.base import ColumnExpectation, Expectation
from dq_checks.options import AnyCase, AssetRef, ColumnRefs
from dq_checks.rules import Claim, ReferenceRule, UniqueRule
from dq_checks.sql import Sql, all_of, any_null, is_null


def spoken(columns: list[str]) -> str:
    return columns[0] if len(columns) == 1 else f"({', '.join(columns)})"


class Unique(ColumnExpectation, names=["unique", "expect_column_values_to_be_unique"]):
    """No value occurs twice. Counts the repeated values; for `mostly`, all their rows fail."""

    def claim(self) -> Claim:
        return Claim(self.column_name, "unique")

    def rule(self, table: Table) -> UniqueRule:
        key = table.columns([self.column_name])
        return UniqueRule(table, key, any_null(*key.values()))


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

    def rule(self, table: Table) -> UniqueRule:
        keys = table.columns(self.column_list)
        return UniqueRule(table, keys, self.ignored(list(keys.values())))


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
