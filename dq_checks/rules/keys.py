"""Rules about keys."""

from collections.abc import Sequence
from dataclasses import replace

from dq_checks.binding import Table
from dq_checks.measures import (
    OCCURRENCES,
    Conflicts,
    HasParent,
    Listing,
    Measure,
    Named,
    Rows,
    aggregate,
    conflict,
    count,
    key_columns,
    stacked,
    total,
)
from dq_checks.rules.base import Claim, Counts, Judging
from dq_checks.rules.rows import RowRule, most_frequent_first
from dq_checks.sql import FALSE, Sql, all_of, any_null, negated
from dq_checks.wording import counted


class KeyRule(RowRule):
    """No key occurs twice or, given `varying`, with different values of those. Failures are the bad keys."""

    def __init__(self, table: Table, keys: dict[str, Sql], missing: Sql, varying: dict[str, Sql] | None = None) -> None:
        self.keys = keys
        self.varying = varying or {}
        self._elsewhere: Conflicts | None = None
        values, others = [*table.group_keys, *keys.values()], list(map(table.dialect.comparable, self.varying.values()))
        if table.is_sliced and not others and table.options.scope is None:
            # A partition's key must not occur anywhere else in the table either.
            self._elsewhere = Conflicts(table.across_partitions().rows.narrowed(negated(missing)), values)
            super().__init__(table, keys, negated(self._elsewhere.include(values)), missing)
            self._bad_keys = table.rows.narrowed(all_of(negated(missing), negated(self.holds))).grouped(
                values, OCCURRENCES
            )
            self._examples: Sequence[tuple[Sql, Sql]] = []
            return
        within = values if missing == FALSE else [*values, missing]
        clash = Named("clash", conflict(others, lambda call: table.rows.window(call, within)))
        super().__init__(
            table, keys | self.varying, negated(clash), missing, over=table.rows.extended(clash, alias=table.alias)
        )
        conflicts = Conflicts(table.rows.narrowed(negated(missing)), values, others)
        self._bad_keys, self._examples = conflicts.as_rows, conflicts.examples

    def judge(self, claim: Claim) -> Judging:
        if self.table.groups:
            return (yield from super().judge(claim))
        counts = [Measure(self.table.rows, count()), Measure(self.table.rows, count(self.missing))]
        bad = [Measure(self._bad_keys, count()), Measure(self._bad_keys, total(OCCURRENCES))]
        if self._elsewhere:
            rows, missing, anywhere = yield [*counts, Measure(self._elsewhere.as_rows, count())]
            values, failed = (yield bad) if anywhere else (0, 0)
        else:
            rows, missing, values, failed = yield [*counts, *bad]
        detail = f" ({counted(values, 'value' if self.varying else 'repeated value')})" if values else ""
        if self.skipped != FALSE or not missing:
            return self._finding(claim, Counts(rows - missing, failed, missing), values, detail)
        detail += f" ({counted(missing, 'row')} with NULL)"
        return self._finding(claim, Counts(rows, failed + missing, 0), values + 1, detail)

    def evidence(self) -> Listing:
        if self.table.groups or (self.skipped == FALSE and self.missing != FALSE):
            return super().evidence()
        listing = most_frequent_first(self._bad_keys, self.keys)
        examples = {
            f"{which} {name}": example
            for name, pair in zip(self.varying, self._examples, strict=True)
            for which, example in zip(("one", "another"), pair, strict=True)
        }
        return replace(listing, columns={**listing.columns, **examples})


class ReferenceRule(RowRule):
    """The shown columns of each row occur together in the parent."""

    def __init__(self, table: Table, columns: list[str], parent: Table, parent_columns: list[str]) -> None:
        keys, parent = [table.column(name) for name in columns], parent.across_partitions()
        holds = HasParent(keys, parent.rows, [parent.column(name) for name in parent_columns], table.dialect)
        super().__init__(table, table.columns(columns), holds, any_null(*keys))
        if parent.options.filters:
            # Within EXISTS, a name that the parent lacks would quietly find this table's column.
            parent.type_of(parent.rows.where)

    def _counted_groups(self, evaluated: Named, failed: Named, skipped: Named) -> Rows:
        """Orphans are found in a WHERE, since within an aggregate PostgreSQL would search the parent for each row."""
        groups, keys, none = self.table.group_keys, key_columns(self.table.group_keys), Sql("0")
        both, (*identity, own_evaluated, own_failed, own_skipped) = stacked(
            (self.rows.grouped(groups, evaluated, skipped), [*keys, evaluated, none, skipped]),
            (self.rows.narrowed(self.fails).grouped(groups, OCCURRENCES), [*keys, none, OCCURRENCES, none]),
        )
        parts = zip((evaluated, failed, skipped), (own_evaluated, own_failed, own_skipped), strict=True)
        return both.grouped(identity, *(Named(column.name, aggregate("max", part)) for column, part in parts))
