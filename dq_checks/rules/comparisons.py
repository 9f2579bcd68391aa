"""Rules that compare two tables."""

from collections.abc import Callable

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
from dq_checks.rules.aggregates import as_verdict, group_finding, when_undefined
from dq_checks.rules.base import Claim, Finding, Judging, Rule, Verdict, beside
from dq_checks.sql import FALSE, NULL, Sql, all_of, any_of, is_null, negated, sql
from dq_checks.wording import displayed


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
        unit: str = "group",
        if_empty: Verdict | None = None,
    ) -> None:
        """`weight` is the number of failures that one disagreement counts as."""
        if len(table.groups) != len(other.groups):
            raise CheckError("the two sides are grouped by different numbers of columns")
        self.table = table
        self.unit = unit
        self.if_empty = if_empty or when_undefined(table)
        # Plain counts can be added up from the rows themselves, which saves grouping each side first.
        adds_up = bool(table.groups) and value == other_value == count()
        our_rows, our_columns = _side(table, value, adds_up)
        their_rows, their_columns = _side(other, other_value, adds_up)
        both, (*keys, ours, theirs) = stacked(
            (our_rows, [*our_columns, NULL]),
            (their_rows, [*their_columns[:-1], NULL, their_columns[-1]]),
        )
        self.ours = Named("ours", aggregate("sum" if adds_up else "max", ours), value.type)
        self.theirs = Named("theirs", aggregate("sum" if adds_up else "max", theirs), other_value.type)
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
            reason = f"{claim.subject} is undefined on both sides" if pairs else "neither side has any rows"
            return Finding(0, None, f"Nothing to measure: {reason}", if_empty=self.if_empty)
        if self.keys:
            return group_finding(claim, pairs, skipped, failing, failures, self.unit)
        ours, theirs = ("undefined" if value is None else displayed(value) for value in values)
        message = f"{claim.subject} is {ours}, which {claim.predicate(not failing)} ({theirs})"
        return Finding(failures, values[0], message)

    def evidence(self) -> Listing:
        ours, theirs = self.compared
        shown = beside(dict(zip(self.table.groups, self.keys, strict=True)), observed=ours, other=theirs)
        return Listing(self.pairs.narrowed(self.fails) if self.keys else self.pairs, shown, self.keys)


def _side(table: Table, value: Sql, adds_up: bool) -> tuple[Rows, list[Sql]]:
    if adds_up:
        return table.rows, [*table.group_keys, Sql("1", type=value.type)]
    keys, observed = table.group_keys, Named("observed", value)
    # With a count beside it, the engine refuses a value that is not an aggregate.
    return table.rows.grouped(keys, observed, Named("rows", count())), [*key_columns(keys), observed]
