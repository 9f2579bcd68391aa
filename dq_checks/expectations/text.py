"""Rules on text."""

from abc import abstractmethod
from typing import Annotated, ClassVar, Literal

from pydantic import AfterValidator, Field

from dq_checks.binding import Table
from dq_checks.expectations.base import ColumnExpectation
from dq_checks.expectations.bounds import Bounded, Exactly, Ranged
from dq_checks.expectations.values import ValueRule
from dq_checks.options import AnyCase, Filled
from dq_checks.rules import Claim, KeyRule
from dq_checks.sql import BIGINT, Family, Fragment, Sql, all_of, any_of, is_null, negated, sql

_WHITESPACE = " \t\n\r\f\v\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"


def _portable_flags(flags: str) -> str:
    """Reduces the flags of dbt's warehouses to i, m and s. Of c and i, the last one wins."""
    unknown = sorted(set(flags) - set("cimsep"))
    if unknown:
        raise ValueError(f"'{unknown[0]}' is not a flag that means the same on every engine; use c, i, m or s")
    return "i" * (flags.rfind("i") > flags.rfind("c")) + "m" * ("m" in flags) + "s" * ("s" in flags)


Flags = Annotated[str, AfterValidator(_portable_flags)]
Patterns = Annotated[list[Filled], Field(min_length=1, max_length=1000)]
MatchOn = Annotated[Literal["any", "all"], AnyCase]


class PatternRule(ValueRule):
    """Any or all of some patterns match or, if `forbidden`, miss."""

    forbidden: ClassVar[bool] = False

    @abstractmethod
    def patterns(self) -> tuple[list[str], str]:
        """The patterns, and `any` or `all`."""

    def matches(self, table: Table, value: Sql, pattern: str) -> Sql:
        return table.dialect.is_like(value, pattern)

    def claim(self) -> Claim:
        patterns, match_on = self.patterns()
        word = " or " if (match_on == "any") != self.forbidden else " and "
        claim = Claim(self.column_name, word.join(f"/{text}/" for text in patterns), "matches", "does not match")
        return claim.negated() if self.forbidden else claim

    def holds(self, table: Table, value: Sql) -> Sql:
        patterns, match_on = self.patterns()
        matches = [self.matches(table, value, pattern) for pattern in patterns]
        return (any_of if match_on == "any" else all_of)(*(map(negated, matches) if self.forbidden else matches))


class RegexRule(PatternRule):
    flags: Flags = ""
    is_raw: bool = False

    def matches(self, table: Table, value: Sql, pattern: str) -> Sql:
        return table.dialect.matches(value, pattern, self.flags)


class MatchesRegex(RegexRule, names=["expect_column_values_to_match_regex"]):
    """The regex matches somewhere in every value. It is taken as written. `flags` may hold c, i, m and s."""

    regex: Filled

    def patterns(self) -> tuple[list[str], str]:
        return [self.regex], "all"


class AvoidsRegex(MatchesRegex, names=["expect_column_values_to_not_match_regex"]):
    """The regex matches nowhere in any value."""

    forbidden = True


class MatchesRegexes(RegexRule, names=["expect_column_values_to_match_regex_list"]):
    """Every value matches any, or all, of the regexes."""

    regex_list: Patterns
    match_on: MatchOn = "any"

    def patterns(self) -> tuple[list[str], str]:
        return self.regex_list, self.match_on


class AvoidsRegexes(MatchesRegexes, names=["expect_column_values_to_not_match_regex_list"]):
    """Every value misses all of the regexes or, with `match_on: any`, at least one."""

    forbidden = True
    match_on: MatchOn = "all"


class MatchesLike(PatternRule, names=["expect_column_values_to_match_like_pattern"]):
    """Every value matches the LIKE pattern, in which a backslash is an ordinary character."""

    like_pattern: Filled

    def patterns(self) -> tuple[list[str], str]:
        return [self.like_pattern], "all"


class AvoidsLike(MatchesLike, names=["expect_column_values_to_not_match_like_pattern"]):
    """No value matches the LIKE pattern."""

    forbidden = True


class MatchesLikes(PatternRule, names=["expect_column_values_to_match_like_pattern_list"]):
    """Every value matches any, or all, of the LIKE patterns."""

    like_pattern_list: Patterns
    match_on: MatchOn = "any"

    def patterns(self) -> tuple[list[str], str]:
        return self.like_pattern_list, self.match_on


class AvoidsLikes(MatchesLikes, names=["expect_column_values_to_not_match_like_pattern_list"]):
    """Every value misses all of the LIKE patterns or, with `match_on: any`, at least one."""

    forbidden = True
    match_on: MatchOn = "all"


class LengthInRange(ValueRule, Ranged):
    def claim(self) -> Claim:
        return Claim(f"the length of {self.column_name}", str(self.range))

    def holds(self, table: Table, value: Sql) -> Sql:
        holds = self.range.contains(table, table.dialect.length(value))
        if table.dialect.knows_lengths or value.type.family is not Family.TEXT or holds.has(Fragment):
            return holds
        # A character has one to four bytes, and those need no counting.
        most = sql("octet_length({})", table.dialect.as_text(value), type=BIGINT)
        least = sql("(({} + 3) >> 2)", most, type=BIGINT)
        return any_of(all_of(self.range.contains(table, most), self.range.contains(table, least)), holds)


class LengthBetween(Bounded, LengthInRange, names=["expect_column_value_lengths_to_be_between"]):
    """The length of every value, in characters, is within the bounds."""


class LengthEquals(Exactly, LengthInRange, names=["expect_column_value_lengths_to_equal"]):
    """Every value has `value` characters."""


class NotEmpty(ValueRule, names=["not_empty_string"]):
    """No value is empty or, with `trim_whitespace`, only whitespace, tabs and newlines included."""

    trim_whitespace: bool = True

    def claim(self) -> Claim:
        return Claim(self.column_name, "", "has text", "is blank" if self.trim_whitespace else "is empty")

    def holds(self, table: Table, value: Sql) -> Sql:
        if self.trim_whitespace:
            return table.dialect.matches(value, f"[^{_WHITESPACE}]")
        return sql("({} <> '')", table.dialect.as_text(value))


class ConsistentCasing(ColumnExpectation, names=["expect_column_values_to_have_consistent_casing"]):
    """No two values differ only by case. Counts the values that have several spellings."""

    display_inconsistent_columns: bool = False

    def claim(self) -> Claim:
        return Claim(self.column_name, "cased consistently")

    def rule(self, table: Table) -> KeyRule:
        value = table.dialect.as_text(table.column(self.column_name))
        folded = {f"lower({self.column_name})": sql("lower({})", value)}
        return KeyRule(table, folded, is_null(value), varying={self.column_name: value})
