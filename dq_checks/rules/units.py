"""Rules on things derived from rows, such as distinct values or periods, and rules that read no rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from dq_checks.binding import Table
from dq_checks.measures import Listing, Measure, Named, Rows, count, key_columns
from dq_checks.rules.aggregates import group_finding, when_undefined
from dq_checks.rules.base import Claim, Finding, Judging, Rule
from dq_checks.sql import Sql, sql


@dataclass
class UnitRule(Rule):
    """`fails` must be true of none of the `units`, which begin with the `key_columns` of the table's groups."""

    table: Table
    units: Rows
    unit: str
    fails: Sql
    shown: dict[str, Sql]
    counts_groups: bool = True
    """False where dbt counts the units themselves even when there are groups."""

    def judge(self, claim: Claim) -> Judging:
        units, fails, unit = self.units, self.fails, self.unit
        if self.table.groups and self.counts_groups:
            failed = Named("failed", count(fails))
            units = units.grouped(key_columns(self.table.group_keys), failed)
            fails, unit = sql("({} > 0)", failed), "group"
        evaluated, failing = yield [Measure(units, count()), Measure(units, count(fails))]
        if not evaluated:
            message = f"Nothing to measure (no {unit}s), so it is untested whether {claim.sentence()}"
            return Finding(0, None, message, if_empty=when_undefined(self.table))
        if unit == "group":
            return group_finding(claim, evaluated, 0, failing, failing)
        return Finding(failing, failing, claim.tally(failing, evaluated, unit), has_examples=failing > 0)

    def evidence(self) -> Listing:
        shown = dict(zip(self.table.groups, key_columns(self.table.group_keys), strict=True)) | self.shown
        return Listing(self.units.narrowed(self.fails), shown, list(shown.values()))


@dataclass
class Settled(Rule):
    """A finding that needed only the catalog."""

    failures: int
    observed: Any
    detail: str = ""
    differences: Sequence[dict[str, Any]] = ()

    def judge(self, claim: Claim) -> Judging:
        yield from ()
        message = ": ".join(filter(None, [claim.sentence(not self.failures), self.detail]))
        return Finding(self.failures, self.observed, message, sample=self.differences)
