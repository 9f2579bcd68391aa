"""Rules about one value for the table, or for each of its groups."""

from dataclasses import dataclass, replace

from dq_checks.binding import Table
from dq_checks.measures import (
    Listing,
    Measure,
    Named,
    Rows,
    count,
    key_columns,
    total,
)
from dq_checks.rules.base import Claim, Counts, Finding, Judging, Rule, Verdict, beside
from dq_checks.sql import FALSE, Sql, all_of, any_of, is_null, negated
from dq_checks.wording import counted, displayed


def when_undefined(table: Table) -> Verdict:
    """Under a filter or in a partition, a quiet day is normal."""
    return "warn" if table.options.filters or table.is_sliced else "fail"


@dataclass
class AggregateRule(Rule):
    """`holds` must be true of the aggregate `value`. A value of NULL is undefined."""

    table: Table
    value: Sql
    holds: Sql
    missing: Sql = FALSE
    """The rows that the aggregate leaves out."""
    demands_data: bool = False
    """Finding nothing is the very fault that is looked for, in any group and under any filter."""
    passed_over: str = ""
    """What else the rows are that the aggregate leaves out."""

    def judge(self, claim: Claim) -> Judging:
        rows = self.table.rows
        if self.table.groups:
            return (yield from self._judge_groups(claim))
        value, holds, all_rows, skipped = yield [
            Measure(rows, self.value),
            Measure(rows, as_verdict(self.holds)),
            Measure(rows, count()),
            Measure(rows, count(self.missing)),
        ]
        counts = Counts(all_rows - skipped, skipped=skipped)
        if value is None:
            return self._undefined(claim, counts)
        message = f"{claim.subject} is {displayed(value)}, which {claim.predicate(holds)}"
        if isinstance(value, bool):
            message = claim.sentence(holds)
        return Finding(int(not holds), value, message, counts)

    def _judge_groups(self, claim: Claim) -> Judging:
        groups, rows, skipped = self._groups(), Named("rows", count()), Named("skipped", count(self.missing))
        all_rows, skipped_rows, all_groups, left_out, failing = yield [
            Measure(groups, total(rows)),
            Measure(groups, total(skipped)),
            Measure(groups, count()),
            Measure(groups, count(self._group_is_skipped())),
            Measure(groups, count(self._group_fails())),
        ]
        counts = Counts(all_rows - skipped_rows, skipped=skipped_rows)
        if all_groups == left_out:
            return self._undefined(claim, counts)
        return replace(group_finding(claim, all_groups, left_out, failing, failing), rows=counts)

    def _undefined(self, claim: Claim, rows: Counts) -> Finding:
        message = f"Nothing to measure: {claim.subject} is undefined on {counted(rows.evaluated or 0, 'value')}"
        if rows.evaluated and self.passed_over:
            message += f", which {'is' if rows.evaluated == 1 else 'are'} {self.passed_over}"
        verdict = "fail" if self.demands_data else when_undefined(self.table)
        return Finding(0, None, message, rows, if_empty=verdict)

    def _groups(self) -> Rows:
        return self.table.rows.grouped(
            self.table.group_keys,
            Named("observed", self.value),
            Named("holds", as_verdict(self.holds)),
            Named("rows", count()),
            Named("skipped", count(self.missing)),
        )

    def _group_is_skipped(self) -> Sql:
        if self.demands_data or self.table.options.on_empty == "fail":
            return FALSE
        return is_null(Named("observed", self.value))

    def _group_fails(self) -> Sql:
        broken = any_of(is_null(Named("observed", self.value)), negated(Named("holds", FALSE)))
        return all_of(negated(self._group_is_skipped()), broken)

    def evidence(self) -> Listing:
        keys = key_columns(self.table.group_keys)
        shown = beside(dict(zip(self.table.groups, keys, strict=True)), observed=Named("observed", self.value))
        groups = self._groups()
        return Listing(groups.narrowed(self._group_fails()) if keys else groups, shown, keys)


def as_verdict(condition: Sql) -> Sql:
    """A condition that cannot be decided, as against a bound that is NULL, does not hold."""
    return Sql("coalesce(", condition, ", FALSE)", sensitive=False)


def group_finding(claim: Claim, groups: int, skipped: int, failing: int, failures: int, unit: str = "group") -> Finding:
    message = claim.tally(failing, groups - skipped, unit)
    if skipped:
        message += f" ({skipped:,} more had nothing to measure)"
    return Finding(
        failures, failures, message, groups=Counts(groups - skipped, failing, skipped), has_examples=failing > 0
    )
