"""Rules on things derived from rows, such as distinct values or periods, and rules that read no rows."""

from collections.abc import Generator, Sequence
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
    skips_groups: bool = False
    """A group that has no units had nothing to measure."""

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
        empty = (yield from self._empty_groups()) if self.table.groups and self.skips_groups else 0
        if self.table.options.on_empty == "fail":
            evaluated, failing, empty = evaluated + empty, failing + empty, 0
        if unit == "group" or empty:
            return group_finding(claim, evaluated + empty, empty, failing, failing, unit)
        return Finding(failing, failing, claim.tally(failing, evaluated, unit), has_examples=failing > 0)

    def _empty_groups(self) -> Generator[Sequence[Measure], Sequence[Any], int]:
        keys = self.table.group_keys
        sides = self.table.rows.grouped(keys), self.units.grouped(key_columns(keys))
        groups, with_units = yield [Measure(side, count()) for side in sides]
        return int(groups - with_units)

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
