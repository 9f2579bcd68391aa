"""Rules about one value for the table, or for each of its groups."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from dq_checks.binding import Table
from dq_checks.errors import CheckError
from dq_checks.measures import (
    Listing,
    Measure,
    Named,
    Rows,
    aggregate,
    count,
    key_columns,
    stacked,
    total,
)
from dq_checks.rules.base import Claim, Counts, Finding, Judging, Rule, Verdict, beside
from dq_checks.sql import FALSE, NULL, Sql, all_of, any_of, is_null, negated, sql
from dq_checks.wording import counted, displayed


def when_undefined(table: Table) -> Verdict:
    """Under a filter a quiet day is normal."""
    return "warn" if table.options.filters else "fail"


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
        verdict = "fail" if self.demands_data else when_undefined(self.table)
        return Finding(0, None, message, rows, if_empty=verdict)

    def _groups(self) -> Rows:
        return self.table.rows.grouped(
            list(self.table.groups.values()),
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
        return all_of(negated(self._group_is_skipped()), negated(Named("holds", FALSE)))

    def evidence(self) -> Listing:
        keys = key_columns(list(self.table.groups.values()))
        shown = beside(dict(zip(self.table.groups, keys, strict=True)), observed=Named("observed", self.value))
        groups = self._groups()
        return Listing(groups.narrowed(self._group_fails()) if keys else groups, shown, keys)


def as_verdict(condition: Sql) -> Sql:
    """A condition that cannot be decided, as against a bound that is NULL, does not hold."""
    return Sql("coalesce(", condition, ", FALSE)", sensitive=False)


def group_finding(claim: Claim, groups: int, skipped: int, failing: int, failures: int) -> Finding:
    message = claim.tally(failing, groups - skipped, "group")
    if skipped:
        message += f" ({skipped:,} more had nothing to measure)"
    return Finding(failures, failures, message, groups=Counts(groups - skipped, failing, skipped))


class ComparisonRule(Rule):
    """An aggregate agrees with one of another table. A group that only one side has is compared with 0."""

    def __init__(
        self,
        table: Table,
        value: Sql,
        other: Table,
        other_value: Sql,
        agrees: Callable[[Sql, Sql], Sql],
        weight: Callable[[Sql, Sql], Sql] = lambda ours, theirs: Sql("1"),
    ) -> None:
        """`weight` is the number of failures that one disagreement counts as."""
        if len(table.groups) != len(other.groups):
            raise CheckError("the two sides are grouped by different numbers of columns")
        self.table = table
        self.other = other
        our_rows, our_columns = _side(table, value)
        their_rows, their_columns = _side(other, other_value)
        both, (*keys, ours, theirs) = stacked(
            (our_rows, [*our_columns, NULL]),
            (their_rows, [*their_columns[:-1], NULL, their_columns[-1]]),
        )
        self.ours = Named("ours", aggregate("max", ours), value.type)
        self.theirs = Named("theirs", aggregate("max", theirs), other_value.type)
        self.pairs = both.grouped(keys, self.ours, self.theirs)
        self.keys = key_columns(keys)
        self.compared = [
            sql("coalesce({}, 0)", side, type=side.type) if keys and side.type.is_number else side
            for side in (self.ours, self.theirs)
        ]
        undefined = all_of(is_null(self.ours), is_null(self.theirs))
        differs = negated(as_verdict(agrees(*self.compared)))
        self.skipped = FALSE if keys and table.options.on_empty == "fail" else undefined
        self.fails = all_of(negated(self.skipped), any_of(undefined, differs))
        self.weight = weight(*self.compared)

    def judge(self, claim: Claim) -> Judging:
        sides = [] if self.keys else [Measure(self.pairs, aggregate("max", side)) for side in self.compared]
        pairs, skipped, failing, failures, *values = yield [
            Measure(self.pairs, count()),
            Measure(self.pairs, count(self.skipped)),
            Measure(self.pairs, count(self.fails)),
            Measure(self.pairs, total(self.weight, self.fails)),
            *sides,
        ]
        if pairs == skipped:
            message = f"Nothing to measure: {claim.subject} is undefined on both sides"
            return Finding(0, None, message, if_empty=when_undefined(self.table))
        if self.keys:
            return group_finding(claim, pairs, skipped, failing, failures)
        ours, theirs = ("undefined" if value is None else displayed(value) for value in values)
        message = f"{claim.subject} is {ours}, which {claim.predicate(not failing)} ({theirs})"
        return Finding(failures, values[0], message)

    def evidence(self) -> Listing:
        ours, theirs = self.compared
        shown = beside(dict(zip(self.table.groups, self.keys, strict=True)), observed=ours, other=theirs)
        return Listing(self.pairs.narrowed(self.fails) if self.keys else self.pairs, shown, self.keys)


def _side(table: Table, value: Sql) -> tuple[Rows, list[Named]]:
    keys, observed = list(table.groups.values()), Named("observed", value)
    # With a count beside it, the engine refuses a value that is not an aggregate.
    return table.rows.grouped(keys, observed, Named("rows", count())), [*key_columns(keys), observed]
