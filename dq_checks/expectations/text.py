"""Rules on text."""

from typing import Annotated

from pydantic import AfterValidator

from dq_checks.binding import Table
from dq_checks.expectations.values import ValueRule
from dq_checks.options import Filled
from dq_checks.rules import Claim
from dq_checks.sql import Sql


def _portable_flags(flags: str) -> str:
    """Reduces the flags of dbt's warehouses to i, m and s. Of c and i, the last one wins."""
    unknown = sorted(set(flags) - set("cimsep"))
    if unknown:
        raise ValueError(f"'{unknown[0]}' is not a flag that means the same on every engine; use c, i, m or s")
    return "i" * (flags.rfind("i") > flags.rfind("c")) + "m" * ("m" in flags) + "s" * ("s" in flags)


class RegexRule(ValueRule):
    flags: Annotated[str, AfterValidator(_portable_flags)] = ""
    is_raw: bool = False


class MatchesRegex(RegexRule, names=["expect_column_values_to_match_regex"]):
    """The regex matches somewhere in every value. It is taken as written, whatever `is_raw` says."""

    regex: Filled

    def claim(self) -> Claim:
        return Claim(self.column_name, f"/{self.regex}/{self.flags}", "matches", "does not match")

    def holds(self, table: Table, value: Sql) -> Sql:
        return table.dialect.matches(value, self.regex, self.flags)
