"""Changes in how a column's values are distributed. NULL, NaN and the infinities are left out."""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate, pairwise
from typing import Annotated, Any, Literal

from dq_checks.binding import Table
from dq_checks.errors import CheckError
from dq_checks.expectations.base import READS_ROWS, ColumnExpectation
from dq_checks.expectations.trends import KEEPS_NO_SECRETS, WARNS, learning
from dq_checks.measures import (
    OCCURRENCES,
    Fetch,
    Measure,
    Named,
    Recall,
    aggregate,
    count,
    key_columns,
    quantile,
    stacked,
)
from dq_checks.options import AnyCase, AssetRef, Number
from dq_checks.profiling.histogram import count_in_bins
from dq_checks.profiling.metrics import valid_values
from dq_checks.rules import Claim, Counts, Finding, Judging, Rule
from dq_checks.rules.aggregates import when_undefined
from dq_checks.sql import DOUBLE, TEXT, Sql, is_null, literal, negated, sql

_PERCENTILES = [Decimal(percent) / 100 for percent in range(101)]
_CATEGORIES = 100
_LONGEST_CATEGORY = 200
_DEFAULT_LIMITS = {"psi": Decimal("0.2"), "ks": Decimal("0.1")}

Summary = dict[str, Any]
"""`rows` and `counts`, with the `edges` between them or the `values` that they are of."""
Bins = list[tuple[str, int, int]]
"""Each bin's label, with its rows before and now."""
Measuring = Generator[Sequence[Measure], Sequence[Any], Any]


class Drift(ColumnExpectation, names=["distribution_drift"]):
    """The values are distributed as in the previous run or partition, or in `compare_model`. It warns by default.

    `psi` is the population stability index, over tenths of the numbers or the 100 most common other values; its
    `max_value` defaults to 0.2. `ks` is the Kolmogorov-Smirnov distance of numbers, by default at most 0.1. Against
    history, which keeps only percentiles, it can be up to 0.01 too low. Text is cut to 200 characters.
    """

    options = READS_ROWS - {"group_by"}
    default_options = WARNS
    method: Annotated[Literal["psi", "ks"], AnyCase] = "psi"
    max_value: Number | None = None
    compare_model: AssetRef | None = None

    @property
    def limit(self) -> Decimal:
        return _DEFAULT_LIMITS[self.method] if self.max_value is None else self.max_value

    def name_parts(self) -> list[str]:
        return [self.column_name, self.method, self.label]

    def claim(self) -> Claim:
        baseline = self.compare_model.short if self.compare_model else "before"
        return Claim(f"the {self.method.upper()} of {self.column_name} against {baseline}", f"at most {self.limit}")

    def rule(self, table: Table) -> Rule:
        table.one_partition_at_a_time()
        ours = _Column.of(table, self.column_name)
        if self.method == "ks" and not ours.is_number:
            raise CheckError(f"the method ks needs numbers, which {self.column_name} does not hold")
        other = table.other(self.compare_model, table.options.row_condition) if self.compare_model else None
        return _DriftRule(self, ours, _Column.of(other.across_partitions(), self.column_name) if other else None)

    @property
    def compares_partitions(self) -> bool:
        return False


@dataclass
class _Column:
    table: Table
    value: Sql
    is_number: bool

    @classmethod
    def of(cls, table: Table, name: str) -> "_Column":
        column, dialect = table.column(name), table.dialect
        if column.sensitive:
            raise CheckError(KEEPS_NO_SECRETS)
        text = sql("substring({}, 1, {})", dialect.as_text(column), _LONGEST_CATEGORY, type=TEXT)
        value = dialect.cast(valid_values(column, dialect), DOUBLE) if column.type.is_number else text
        return cls(table, value, column.type.is_number)

    def summary(self) -> Measuring:
        rows, dialect = self.table.rows, self.table.dialect
        (size,) = yield [Measure(rows, count(negated(is_null(self.value))))]
        if not size:
            return None
        if not self.is_number:
            found = yield from self._most_common(self.table.rows.narrowed(negated(is_null(self.value))))
            return {"rows": size, "values": list(found), "counts": list(found.values())}
        points = yield [
            Measure(rows, quantile(self.value, fraction, dialect, _PERCENTILES)) for fraction in _PERCENTILES
        ]
        # A value that many rows share gets a bin to itself, or a move away from it could go unseen.
        shared = {point for point, following in pairwise(points) if point == following} | {points[-1]}
        edges = sorted({*points, *(math.nextafter(point, math.inf) for point in shared)})
        return {"rows": size, "edges": edges, "counts": (yield from count_in_bins(self.table, self.value, edges))}

    def _most_common(self, rows: Any) -> Measuring:
        (key,) = key_columns([self.value])
        order = [sql("{} DESC", OCCURRENCES), key]
        (found,) = yield [Fetch.of(rows.grouped([self.value], OCCURRENCES), [key, OCCURRENCES], order, _CATEGORIES)]
        return dict(found)

    def against(self, before: Summary, now: Summary) -> Measuring:
        if self.is_number:
            counts = yield from count_in_bins(self.table, self.value, before["edges"])
            edges = [f"{edge:.6g}" for edge in (-math.inf, *before["edges"], math.inf)]
            return list(
                zip((f"{low} to {high}" for low, high in pairwise(edges)), before["counts"], counts, strict=True)
            )
        known = dict(zip(before["values"], before["counts"], strict=True))
        among = self.table.dialect.is_in(self.value, list(map(self.table.dialect.string, known)))
        found = yield from self._most_common(self.table.rows.narrowed(among))
        # What has become common was at most as frequent as the rarest value that was kept.
        rarest = min(*known.values(), before["rows"] - sum(known.values()))
        for value, rows in zip(now["values"], now["counts"], strict=True):
            if value not in known:
                known[value], found[value] = min(rarest, round(rows * before["rows"] / now["rows"])), rows
        bins = [(value, rows, found.get(value, 0)) for value, rows in known.items()]
        others = max(before["rows"] - sum(known.values()), 0), now["rows"] - sum(found.values())
        return [*bins, ("(other values)", *others)]


@dataclass
class _DriftRule(Rule):
    kind: Drift
    ours: _Column
    reference: _Column | None

    def judge(self, claim: Claim) -> Judging:
        now = yield from self.ours.summary()
        if self.reference:
            before = yield from self.reference.summary()
        else:
            ((_, past),) = yield [Recall.leaving(now)]
            before = past[-1].state if past else None
        if now and not (before or self.reference):
            return learning(None, 0, 1)
        if not now or not before:
            return Finding(0, None, "Nothing to measure: there are no values", if_empty=when_undefined(self.ours.table))
        if ("edges" in before) != self.ours.is_number:
            return Finding(1, None, f"{self.kind.column_name} holds numbers on one side only")
        fine: Bins = yield from self.ours.against(before, now)
        bins = _in_tenths(fine, before["rows"]) if self.ours.is_number else fine
        if self.kind.method == "psi":
            distance = sum(_instability(old, before["rows"], new, now["rows"]) for _, old, new in bins)
        elif self.reference:
            (distance,) = yield [_exact_distance(self.reference, before["rows"], self.ours, now["rows"])]
        else:
            distance = max(map(abs, accumulate(new / now["rows"] - old / before["rows"] for _, old, new in fine)))
        holds = distance <= self.kind.limit + Decimal("1e-12")
        shares = [(label, old / before["rows"], new / now["rows"]) for label, old, new in bins]
        moved = sorted((share for share in shares if share[1] != share[2]), key=lambda share: -abs(share[2] - share[1]))
        sample = [
            {"bin": label, "share_before": round(old, 4), "share_now": round(new, 4)} for label, old, new in moved
        ]
        message = f"{claim.subject} is {distance:.3g}, which {claim.predicate(holds)}"
        return Finding(int(not holds), float(distance), message, Counts(now["rows"]), sample=() if holds else sample)


def _in_tenths(bins: Bins, rows: int) -> Bins:
    """What lies outside the old range stays apart."""
    tenths: dict[int, Bins] = {}
    for position, below in enumerate(accumulate((old for _, old, _ in bins[:-1]), initial=0)):
        tenths.setdefault(below * 10 // rows if position else -1, []).append(bins[position])
    return [
        (
            f"{own[0][0].partition(' to ')[0]} to {own[-1][0].partition(' to ')[2]}",
            sum(b[1] for b in own),
            sum(b[2] for b in own),
        )
        for own in tenths.values()
    ]


def _instability(old: int, old_rows: int, new: int, new_rows: int) -> float:
    """An empty bin counts as half a row, so that the index stays finite."""
    before, now = max(old, 0.5) / old_rows, max(new, 0.5) / new_rows
    return (now - before) * math.log(now / before) if old or new else 0.0


def _exact_distance(theirs: _Column, their_rows: int, ours: _Column, our_rows: int) -> Measure:
    """Each row weighs the other side's size, so that the running sum is a whole number."""
    sides = ((theirs, our_rows), (ours, -their_rows))
    both, (value, weight) = stacked(
        *((side.table.rows.narrowed(negated(is_null(side.value))), [side.value, literal(size)]) for side, size in sides)
    )
    step = Named("step", aggregate("sum", weight))
    steps = both.grouped([value], step)
    gap = Named("gap", steps.window(aggregate("sum", step), order=key_columns([value])))
    widest = ours.table.dialect.cast(aggregate("max", sql("abs({})", gap)), DOUBLE)
    return Measure(steps.extended(gap), sql("({} / {})", widest, their_rows * our_rows))
