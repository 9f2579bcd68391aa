"""Rules that every row must meet."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import Literal

from dq_checks.binding import Table
from dq_checks.measures import (
    OCCURRENCES,
    Listing,
    Measure,
    Named,
    Rows,
    count,
    key_columns,
    total,
)
from dq_checks.rules.base import Claim, Counts, Finding, Judging, Rule, beside
from dq_checks.sql import FALSE, Sql, all_of, any_of, negated, sql
from dq_checks.wording import counted


@dataclass
class RowRule(Rule):
    """`holds` must be true of each row. It may be NULL only on rows that are `missing` their value."""

    table: Table
    shown: dict[str, Sql]
    holds: Sql
    missing: Sql = FALSE
    nulls: Literal["skip", "fail"] = "skip"
    counts_values: bool = False
    """Failures are the distinct bad values of the shown columns, not the bad rows."""
    over: Rows | None = None
    """The table's rows with more columns, where `holds` needs those."""

    @property
    def rows(self) -> Rows:
        return self.over or self.table.rows

    @cached_property
    def skipped(self) -> Sql:
        return self.missing if (self.table.options.nulls or self.nulls) == "skip" else FALSE

    @cached_property
    def fails(self) -> Sql:
        """Never NULL. Counts and samples both come from this."""
        if self.skipped == FALSE:
            return any_of(self.missing, negated(self.holds))
        return all_of(negated(self.missing), negated(self.holds))

    def judge(self, claim: Claim) -> Judging:
        if self.table.groups:
            return (yield from self._judge_groups(claim))
        rows, skipped, failed = yield [
            Measure(self.rows, count()),
            Measure(self.rows, count(self.skipped)),
            Measure(self.rows, count(self.fails)),
        ]
        counts = Counts(rows - skipped, failed, skipped)
        if failed and self.counts_values:
            (values,) = yield [Measure(self._bad_values(), count())]
            return self._finding(claim, counts, values, f" ({counted(values, 'distinct value')})")
        return self._finding(claim, counts, failed)

    def _finding(self, claim: Claim, rows: Counts, failures: int, detail: str = "") -> Finding:
        if not rows.evaluated:
            return _nothing_evaluated(claim, rows)
        failed, mostly = rows.failed or 0, self.table.options.mostly
        tolerated = mostly is not None and rows.evaluated - failed >= mostly * rows.evaluated
        message = claim.tally(failed, rows.evaluated, "row") + detail
        if failed and mostly is not None:
            message += f", {'within' if tolerated else 'more than'} the {_percent(1 - mostly)} allowed"
        return Finding(failures, failures, message, rows, tolerated=tolerated, has_examples=failed > 0)

    def _judge_groups(self, claim: Claim) -> Judging:
        groups, evaluated, failed, skipped, group_fails = self._groups()
        *row_counts, all_groups, measured, failing = yield [
            *(Measure(groups, total(column)) for column in (evaluated, failed, skipped)),
            Measure(groups, count()),
            Measure(groups, count(any_of(sql("{} > 0", evaluated), group_fails))),
            Measure(groups, count(group_fails)),
        ]
        rows = Counts(*row_counts)
        if not measured:
            return _nothing_evaluated(claim, rows)
        message = f"{claim.tally(failing, measured, 'group')} ({counted(rows.failed or 0, 'failing row')})"
        groups_counts = Counts(measured, failing, all_groups - measured)
        return Finding(failing, failing, message, rows, groups_counts, has_examples=failing > 0)

    def _groups(self) -> tuple[Rows, Named, Named, Named, Sql]:
        evaluated = Named("evaluated", count(negated(self.skipped)))
        failed = Named("failed", count(self.fails))
        skipped = Named("skipped", count(self.skipped))
        groups = self._counted_groups(evaluated, failed, skipped)
        mostly = self.table.options.mostly
        group_fails = sql("({0} - {1} < {2} * {0})", evaluated, failed, 1 if mostly is None else mostly)
        if self.table.options.on_empty == "fail":
            group_fails = any_of(group_fails, sql("({} = 0)", evaluated))
        return groups, evaluated, failed, skipped, group_fails

    def _counted_groups(self, evaluated: Named, failed: Named, skipped: Named) -> Rows:
        return self.rows.grouped(self.table.group_keys, evaluated, failed, skipped)

    def _bad_values(self) -> Rows:
        return self.rows.narrowed(self.fails).grouped(list(self.shown.values()), OCCURRENCES)

    def evidence(self) -> Listing:
        if self.table.groups:
            groups, evaluated, failed, _, group_fails = self._groups()
            keys = key_columns(self.table.group_keys)
            columns = dict(zip(self.table.groups, keys, strict=True))
            shown = beside(columns, rows_failed=failed, rows_evaluated=evaluated)
            return Listing(groups.narrowed(group_fails), shown, [sql("{} DESC", failed), *keys])
        if self.counts_values and not self.table.key:
            return most_frequent_first(self._bad_values(), self.shown)
        return Listing(self.rows.narrowed(self.fails), self.table.key | self.shown)


def most_frequent_first(values: Rows, shown: dict[str, Sql]) -> Listing:
    keys = key_columns(list(shown.values()))
    columns = beside(dict(zip(shown, keys, strict=True)), rows=OCCURRENCES)
    return Listing(values, columns, [sql("{} DESC", OCCURRENCES), *keys])


def _nothing_evaluated(claim: Claim, rows: Counts) -> Finding:
    reason = f"{counted(rows.skipped, 'row')} skipped for NULL" if rows.skipped else "no rows"
    message = f"Nothing to measure ({reason}), so it is untested whether {claim.sentence()}"
    return Finding(0, 0, message, replace(rows, evaluated=0), if_empty="pass")


def _percent(share: Decimal) -> str:
    return f"{(share * 100).normalize():f}%"
