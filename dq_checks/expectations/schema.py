"""Rules on the columns themselves. They read no rows, and names are compared without case."""

from abc import abstractmethod
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AliasChoices, Field, model_validator

from dq_checks.binding import Table, unquoted
from dq_checks.errors import CheckError
from dq_checks.expectations.base import ALWAYS, ColumnExpectation, Expectation
from dq_checks.expectations.bounds import Range, require_range
from dq_checks.options import AnyCase, AssetRef, Filled, Number, OneOrMany
from dq_checks.profiling.metrics import generic_type
from dq_checks.rules import Claim, Settled
from dq_checks.sql.types import is_of_type
from dq_checks.wording import listed, suggestion

Names = Annotated[list[Filled], Field(min_length=1), OneOrMany]
Transform = Annotated[Literal["upper", "lower"], AnyCase]


class OnSchema(Expectation):
    options = ALWAYS | {"sample", "limit"}


def _folded(name: str) -> str:
    return unquoted(name).casefold()


def _differences(found: list[tuple[str, str]], observed: Any) -> Settled:
    detail = listed([f"{column} {problem}" for column, problem in found])
    return Settled(len(found), observed, detail, [{"column": column, "problem": problem} for column, problem in found])


class Exists(OnSchema, ColumnExpectation, names=["expect_column_to_exist"]):
    """The column, or the field of a struct, exists; at `column_index`, counted from 1, if that is given."""

    is_about_existence = True
    column_index: Annotated[int, Field(ge=1)] | None = None
    transform: Transform = "upper"

    def claim(self) -> Claim:
        return Claim(self.column_name, f"column {self.column_index}" if self.column_index else "a column")

    def rule(self, table: Table) -> Settled:
        column = table.schema.find(self.column_name)
        if column is None:
            is_field = "." in self.column_name and not self.column_index and self._is_field(table)
            hint = suggestion(self.column_name, table.schema.columns).removeprefix("; ")
            return Settled(int(not is_field), None, "" if is_field else hint)
        position = list(table.schema.columns).index(column.name) + 1
        misplaced = self.column_index not in (None, position)
        return Settled(int(misplaced), position, f"it is column {position}" if misplaced else "")

    def _is_field(self, table: Table) -> bool:
        try:
            parent = table.column(self.column_name.rpartition(".")[0])
            return parent.type.name.upper().startswith("STRUCT") and bool(table.column(self.column_name))
        except CheckError:
            return False


class ColumnCountBetween(OnSchema, names=["expect_table_column_count_to_be_between"]):
    """The number of columns is within the bounds."""

    min_value: Number | None = None
    max_value: Number | None = None
    strictly: bool = False

    @model_validator(mode="after")
    def _has_a_range(self) -> "ColumnCountBetween":
        require_range(self._range.low, self._range.high)
        return self

    @property
    def _range(self) -> Range:
        low, high = (None if bound is None else f"{bound:f}" for bound in (self.min_value, self.max_value))
        return Range(low, high, self.strictly)

    def claim(self) -> Claim:
        return Claim("the column count", str(self._range))

    def rule(self, table: Table) -> Settled:
        columns = len(table.schema.columns)
        margins = [
            side * (columns - bound) for side, bound in ((1, self.min_value), (-1, self.max_value)) if bound is not None
        ]
        holds = min(margins) > 0 if self.strictly else min(margins) >= 0
        return Settled(int(not holds), columns, f"it is {columns}")


class ColumnCountEquals(OnSchema, names=["expect_table_column_count_to_equal"]):
    """The number of columns is `value`."""

    value: Annotated[int, Field(ge=1)]

    def claim(self) -> Claim:
        return Claim("the column count", str(self.value))

    def rule(self, table: Table) -> Settled:
        columns = len(table.schema.columns)
        return Settled(int(columns != self.value), columns, "" if columns == self.value else f"it is {columns}")


class ColumnCountMatches(OnSchema, names=["expect_table_column_count_to_equal_other_table"]):
    """The number of columns is that of another table."""

    compare_model: AssetRef

    def claim(self) -> Claim:
        return Claim("the column count", f"that of {self.compare_model.short}")

    def rule(self, table: Table) -> Settled:
        ours, theirs = len(table.schema.columns), len(table.other(self.compare_model).schema.columns)
        return Settled(int(ours != theirs), ours, f"they are {ours} and {theirs}")


class OnColumnList(OnSchema):
    is_about_existence = True
    verbs: ClassVar[tuple[str, str]]
    column_list: Names
    transform: Transform = "upper"

    @abstractmethod
    def differences(self, wanted: dict[str, str], actual: dict[str, str]) -> list[tuple[str, str]]:
        """Columns, each with what is wrong. The arguments map folded names to names."""

    def claim(self) -> Claim:
        return Claim("the columns", f"[{listed(self.column_list)}]", *self.verbs)

    def rule(self, table: Table) -> Settled:
        wanted = {_folded(name): name for name in self.column_list}
        actual = {name.casefold(): name for name in table.schema.columns}
        return _differences(self.differences(wanted, actual), len(actual))


def _missing(wanted: dict[str, str], actual: dict[str, str]) -> list[tuple[str, str]]:
    return [(name, "is missing") for folded, name in wanted.items() if folded not in actual]


def _unexpected(wanted: dict[str, str], actual: dict[str, str]) -> list[tuple[str, str]]:
    return [(name, "is not expected") for name, _ in _missing(actual, wanted)]


class HasColumns(OnColumnList, names=["expect_table_columns_to_contain_set"]):
    """The table has these columns. Counts the missing ones."""

    verbs = "include", "do not include"

    def differences(self, wanted: dict[str, str], actual: dict[str, str]) -> list[tuple[str, str]]:
        return _missing(wanted, actual)


class LacksColumns(OnColumnList, names=["expect_table_columns_to_not_contain_set"]):
    """The table has none of these columns. Counts those that it has."""

    is_about_existence = False
    verbs = "include none of", "include some of"

    def differences(self, wanted: dict[str, str], actual: dict[str, str]) -> list[tuple[str, str]]:
        return [(name, "is present") for folded, name in wanted.items() if folded in actual]


class ColumnsMatch(OnColumnList, names=["expect_table_columns_to_match_set"]):
    """The table has exactly these columns, in any order. Counts the missing and the extra ones."""

    verbs = "are", "are not"

    def differences(self, wanted: dict[str, str], actual: dict[str, str]) -> list[tuple[str, str]]:
        return _missing(wanted, actual) + _unexpected(wanted, actual)


class ColumnsInOrder(ColumnsMatch, names=["expect_table_columns_to_match_ordered_list"]):
    """The table has exactly these columns, in this order. Counts the missing, extra and misplaced ones."""

    verbs = "are, in order,", "are not, in order,"

    def differences(self, wanted: dict[str, str], actual: dict[str, str]) -> list[tuple[str, str]]:
        positions = {name: position for position, name in enumerate(actual, 1)}
        misplaced = [
            (name, f"is column {positions[_folded(name)]}, not {position}")
            for position, name in enumerate(self.column_list, 1)
            if positions.get(_folded(name), position) != position
        ]
        return super().differences(wanted, actual) + misplaced


class HasType(
    OnSchema, ColumnExpectation, names=["expect_column_values_to_be_of_type", "expect_column_values_to_be_in_type_list"]
):
    """The column has one of the types. Synonyms match, and `decimal` and `timestamp` match any precision."""

    column_type: Names = Field(validation_alias=AliasChoices("column_type", "column_type_list"))

    def claim(self) -> Claim:
        return Claim(self.column_name, f"of type {' or '.join(self.column_type)}")

    def rule(self, table: Table) -> Settled:
        column = table.column(self.column_name)
        holds = any(is_of_type(column.type, wanted, table.dialect.name) for wanted in self.column_type)
        return Settled(int(not holds), column.type_name, "" if holds else f"it is {column.type_name}")


class HasGenericType(OnSchema, ColumnExpectation, names=["expect_column_generic_type_to_be_in"]):
    """The column's `type` in the profile is one of these."""

    types: Annotated[list[Literal["string", "integer", "numeric", "datetime", "boolean", "other"]], OneOrMany]

    def claim(self) -> Claim:
        return Claim(self.column_name, f"of type {' or '.join(self.types)}")

    def rule(self, table: Table) -> Settled:
        actual = generic_type(table.column(self.column_name))
        return Settled(int(actual not in self.types), actual, "" if actual in self.types else f"it is {actual}")


class SchemaMatches(OnSchema, names=["expect_table_schema_to_match"]):
    """The table has these `columns`, a mapping of names to types (or to nothing, for any). Counts differences."""

    is_about_existence = True
    columns: Annotated[dict[str, Filled | None], Field(min_length=1)]
    allow_extra_columns: bool = False

    def claim(self) -> Claim:
        return Claim("the schema", "as declared")

    def rule(self, table: Table) -> Settled:
        wanted = {_folded(name): name for name in self.columns}
        actual = {name.casefold(): name for name in table.schema.columns}
        retyped = [
            (name, f"is {column.type_name}, not {type}")
            for name, type in self.columns.items()
            if type and (column := table.schema.find(name)) and not is_of_type(column.type, type, table.dialect.name)
        ]
        extra = [] if self.allow_extra_columns else _unexpected(wanted, actual)
        return _differences(_missing(wanted, actual) + retyped + extra, len(actual))
