"""Values that must, or must not, be among some listed ones."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal

from pydantic import AliasChoices, Field, model_validator

from dq_checks.binding import Table
from dq_checks.expectations.base import ColumnExpectation
from dq_checks.options import SqlText, Text
from dq_checks.rules import Claim, RowRule
from dq_checks.sql import FALSE, Fragment, Sql, all_of, any_of, is_null, negated, sql
from dq_checks.sql.values import is_value

MAX_SET_SIZE = 200_000

Members = Annotated[list[Text | None], Field(min_length=1, max_length=MAX_SET_SIZE)]


def is_among(table: Table, value: Sql, members: Sequence[str | None], quoted: bool = True) -> Sql:
    """Whether a value that is not NULL is one of the members."""
    bound = (table.member(text, value, quoted) for text in dict.fromkeys(members) if text is not None)
    possible = [member for member in bound if member]
    if not possible:
        return FALSE
    among = table.dialect.is_in(value, possible)
    return sql("coalesce({}, FALSE)", among) if any(member.has(Fragment) for member in possible) else among


class WithSet(ColumnExpectation):
    """Takes the arguments under dbt's names and under those of dbt-expectations."""

    value_set: Members = Field(validation_alias=AliasChoices("value_set", "values"))
    quote_values: bool = Field(True, validation_alias=AliasChoices("quote_values", "quote"))

    @model_validator(mode="after")
    def _mark_sql(self) -> "WithSet":
        if not self.quote_values:
            self.value_set[:] = map(_as_sql, self.value_set)
        return self

    def is_listed(self, table: Table, value: Sql) -> Sql:
        """Never NULL. A NULL value is listed only if `null` is."""
        among = is_among(table, value, self.value_set, self.quote_values)
        return any_of(is_null(value), among) if None in self.value_set else all_of(negated(is_null(value)), among)


def _as_sql(member: str | None) -> str | None:
    if member is None or member.casefold() == "null":
        return None
    return member if is_value(member) else SqlText(member)


class InSet(WithSet, names=["expect_column_values_to_be_in_set"]):
    """Every value is in the set. NULL fails unless `null` is listed. Counts rows."""

    null_default: ClassVar[Literal["skip", "fail"]] = "fail"
    counts_values: ClassVar[bool] = False
    forbidden: ClassVar[bool] = False

    def claim(self) -> Claim:
        claim = Claim(self.column_name, "one of", values=self.value_set)
        return claim.negated() if self.forbidden else claim

    def rule(self, table: Table) -> RowRule:
        shown = table.columns([self.column_name])
        (value,) = shown.values()
        listed = self.is_listed(table, value)
        # A listed NULL is a value like any other, unless `nulls: skip` is asked for.
        missing = FALSE if None in self.value_set and table.options.nulls != "skip" else is_null(value)
        holds = negated(listed) if self.forbidden else listed
        return RowRule(table, shown, holds, missing, self.null_default, self.counts_values)


class DistinctInSet(InSet, names=["expect_column_distinct_values_to_be_in_set"]):
    """Every value is in the set. NULL fails unless `null` is listed. Counts distinct values."""

    counts_values = True


class AcceptedValues(InSet, names=["accepted_values"]):
    """Every value is in the set. NULL is skipped. Counts distinct values."""

    null_default = "skip"
    counts_values = True


class NotInSet(InSet, names=["expect_column_values_to_not_be_in_set"]):
    """No value is in the set. NULL is skipped, unless `null` is listed. Counts rows."""

    null_default = "skip"
    forbidden = True
