"""Values that must, or must not, be among some listed ones."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal

from pydantic import AliasChoices, Field, model_validator

from dq_checks.binding import Table
from dq_checks.expectations.base import READS_ROWS, ColumnExpectation, Counting
from dq_checks.measures import OCCURRENCES, Named, aggregate, key_columns, stacked
from dq_checks.options import SqlText, Text
from dq_checks.rules import Claim, RowRule, UnitRule
from dq_checks.rules.base import beside
from dq_checks.sql import FALSE, NULL, TEXT, Family, Fragment, Sql, all_of, any_of, is_null, joined, negated, sql
from dq_checks.sql.values import is_value

MAX_SET_SIZE = 200_000

Members = Annotated[list[Text | None], Field(min_length=1, max_length=MAX_SET_SIZE)]


def is_among(table: Table, value: Sql, members: Sequence[str | None], quoted: bool = True) -> Sql:
    """Never NULL. A NULL value is among the members only if `null` is one."""
    bound = (table.member(text, value, quoted) for text in dict.fromkeys(members) if text is not None)
    possible = [member for member in bound if member]
    among = table.dialect.is_in(value, possible) if possible else FALSE
    if any(member.has(Fragment) for member in possible):
        among = sql("coalesce({}, FALSE)", among)
    return any_of(is_null(value), among) if None in members else all_of(negated(is_null(value)), among)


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
        return is_among(table, value, self.value_set, self.quote_values)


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
        shown = table.single(self.column_name)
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


class NotAcceptedValues(NotInSet, names=["not_accepted_values"]):
    """No value is in the set. NULL is skipped, unless `null` is listed. Counts distinct values."""

    counts_values = True


class ContainsSet(WithSet, Counting, names=["expect_column_distinct_values_to_contain_set"]):
    """Every member of the set occurs. Counts the missing members."""

    allows_others: ClassVar[bool] = True

    def claim(self) -> Claim:
        return Claim(self.column_name, "" if self.allows_others else "exactly", "has", "does not have", self.value_set)

    def rule(self, table: Table) -> UnitRule:
        value, groups = table.column(self.column_name), table.group_keys
        value = table.dialect.as_text(value) if value.type.family is Family.TEXT else value  # without padding
        keys, no, yes = key_columns(groups), Sql("0"), Sql("1")
        rows = table.rows.narrowed(self.is_listed(table, value)) if self.allows_others else table.rows
        if table.options.nulls == "skip" and None not in self.value_set:
            rows = rows.narrowed(negated(is_null(value)))
        found = rows.grouped([*groups, value])
        wanted = table.rows.grouped(groups, OCCURRENCES).crossed(self._members(table, value))
        both, (*identity, occurs, listed) = stacked(
            (found, [*key_columns([*groups, value]), table.dialect.cast(NULL, TEXT), yes, no]),
            (wanted, [*keys, Sql("dq_member"), Sql("dq_impossible"), no, yes]),
        )
        occurs, listed = Named("occurs", aggregate("max", occurs)), Named("listed", aggregate("max", listed))
        *_, member, impossible = key_columns(identity)
        shown = {self.column_name: sql("coalesce({}, {})", impossible, table.dialect.as_text(member))}
        problem = sql("CASE WHEN {} = 1 THEN 'missing' ELSE 'not in the set' END", listed)
        units = both.grouped(identity, occurs, listed)
        return UnitRule(table, units, "value", sql("({} <> {})", occurs, listed), beside(shown, problem=problem))

    def _members(self, table: Table, value: Sql) -> Sql:
        """A member that the column cannot hold is kept as text, so that it can be reported as missing."""
        rows, nothing, no_text = [], table.dialect.cast(NULL, value.type), table.dialect.cast(NULL, TEXT)
        for text in dict.fromkeys(self.value_set):
            member = NULL if text is None else table.member(text, value, self.quote_values)
            impossible = None if member else table.member(str(text), Sql(value, type=TEXT))
            rows.append(sql("({}, {})", member if member and member != NULL else nothing, impossible or no_text))
        return sql("(VALUES {}) AS dq_members(dq_member, dq_impossible)", joined(rows))


class EqualsSet(ContainsSet, names=["expect_column_distinct_values_to_equal_set"]):
    """The distinct values are exactly the set. NULL fails unless `null` is listed. Counts the differences."""

    options = READS_ROWS | {"nulls"}
    allows_others = False


class MostCommonInSet(WithSet, names=["expect_column_most_common_value_to_be_in_set"]):
    """The `top_n` most common values, ties included, are all in the set. NULL is ignored."""

    options = READS_ROWS
    top_n: Annotated[int, Field(ge=1)] = 1
    data_type: str | None = None

    def claim(self) -> Claim:
        return Claim(f"the most common {self.column_name}", "one of", values=self.value_set)

    def rule(self, table: Table) -> UnitRule:
        column = table.column(self.column_name)
        *keys, value = key_columns([*table.group_keys, column])
        values = table.rows.narrowed(negated(is_null(column))).grouped([*table.group_keys, column], OCCURRENCES)
        rank = Named("rank", values.window(Sql("rank()"), keys, [sql("{} DESC", OCCURRENCES)]))
        top = values.extended(rank).narrowed(sql("{} <= {}", rank, self.top_n))
        shown = beside({self.column_name: value}, rows=OCCURRENCES)
        return UnitRule(table, top, "value", negated(self.is_listed(table, value)), shown, skips_groups=True)
