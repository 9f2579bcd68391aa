"""Values that are far from the others."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Annotated

from pydantic import Field

from dq_checks.binding import Table
from dq_checks.expectations.base import JUDGES_ROWS, READS_ROWS, ColumnExpectation
from dq_checks.expectations.bounds import ROUNDING_ERROR
from dq_checks.expectations.periods import DatePart, earlier, period_of
from dq_checks.measures import Named, Rows, aggregate, key_columns, only_where
from dq_checks.options import ColumnRef, Number
from dq_checks.rules import Claim, Judging, RowRule, Rule, UnitRule
from dq_checks.rules.aggregates import when_undefined
from dq_checks.rules.base import beside
from dq_checks.sql import DOUBLE, Sql, all_of, any_of, is_null, negated, sql

Periods = Annotated[int, Field(ge=1, le=100_000)]


@dataclass
class _Spread:
    """The mean and deviation of the finite values in a window."""

    mean: Named
    deviation: Named

    @classmethod
    def of(cls, table: Table, rows: Rows, value: Sql, keys: list[Sql], order: list[Sql], frame: str = "") -> "_Spread":
        finite = only_where(table.dialect.is_finite(value), value)
        mean, deviation = (
            rows.window(sql(call, finite), keys, order, frame) for call in ("avg({})", "stddev_samp({})")
        )
        return cls(Named("mean", mean), Named("deviation", deviation))

    def contains(self, table: Table, value: Sql, low: Decimal, high: Decimal, scale: Sql) -> Sql:
        """Nothing is divided, so a jump after a flat history fails. `scale` bounds the rounding error."""
        template = "coalesce({0} - {1} BETWEEN {3} * {2} - {5} AND {4} * {2} + {5}, TRUE)"
        slack = sql("{} * abs({})", ROUNDING_ERROR, scale)
        has_overflowed = sql("coalesce(NOT {}, FALSE)", table.dialect.is_finite(self.deviation))
        return all_of(
            table.dialect.is_finite(value),
            negated(has_overflowed),
            sql(template, value, self.mean, self.deviation, low, high, slack),
        )


class _ScoredRows(RowRule):
    def judge(self, claim: Claim) -> Judging:
        finding = yield from super().judge(claim)
        if finding.rows.evaluated != 1 or finding.failures:
            return finding
        message = f"Nothing to measure: the deviation of a single {claim.subject} is undefined"
        return replace(finding, message=message, if_empty=when_undefined(self.table))


class WithinStdevs(ColumnExpectation, names=["expect_column_values_to_be_within_n_stdevs"]):
    """Each value is within `sigma_threshold` deviations of the mean. With groups, their sums are scored."""

    sigma_threshold: Number = Decimal(3)

    @classmethod
    def accepted_options(cls, grouped: bool) -> frozenset[str]:
        return READS_ROWS if grouped else JUDGES_ROWS

    def claim(self) -> Claim:
        return Claim(self.column_name, f"within {self.sigma_threshold} standard deviations of the mean")

    def rule(self, table: Table) -> Rule:
        column = table.column(self.column_name)
        total = Named("total", aggregate("sum", column))
        rows = table.rows.grouped(table.group_keys, total) if table.groups else table.rows
        value = table.dialect.cast(total if table.groups else column, DOUBLE)
        spread = _Spread.of(table, rows, value, [], [])
        holds = spread.contains(table, value, -self.sigma_threshold, self.sigma_threshold, value)
        scored = rows.extended(spread.mean, spread.deviation, alias=table.alias)
        if not table.groups:
            return _ScoredRows(table, table.columns([self.column_name]), holds, is_null(column), over=scored)
        measurable = all_of(negated(is_null(total)), any_of(negated(is_null(spread.deviation)), negated(holds)))
        shown: dict[str, Sql] = {f"sum({self.column_name})": total}
        return UnitRule(
            table, scored.narrowed(measurable), "group", negated(holds), shown, counts_groups=False, skips_groups=True
        )


class WithinMovingStdevs(ColumnExpectation, names=["expect_column_values_to_be_within_n_moving_stdevs"]):
    """Each of the `test_periods` before the current one has a sum that fits the `trend_periods` before it.

    With `take_logs` the sum's logarithm is scored, and with `take_diffs` its change over `lookback_periods`.
    `sigma_threshold_lower` is negative. Counts periods.
    """

    options = READS_ROWS
    default_options = {"scope": "table"}  # the trend lies in other partitions
    date_column_name: ColumnRef
    period: DatePart = "day"
    lookback_periods: Periods = 1
    trend_periods: Annotated[Periods, Field(ge=2)] = 7
    test_periods: Periods = 14
    sigma_threshold: Number = Decimal(3)
    sigma_threshold_upper: Number | None = None
    sigma_threshold_lower: Annotated[Decimal, Field(le=0, gt=-(10**18))] | None = None
    take_diffs: bool = True
    take_logs: bool = True

    def claim(self) -> Claim:
        return Claim(f"the sum of {self.column_name}", "in line with its trend")

    def rule(self, table: Table) -> UnitRule:
        by_period = [*table.group_keys, period_of(table, table.time_column(self.date_column_name), self.period)]
        *keys, period = key_columns(by_period)
        total = Named("total", aggregate("sum", table.column(self.column_name)))
        sums = table.rows.grouped(by_period, total).narrowed(negated(is_null(period)))
        level = sql(
            "coalesce(ln(nullif({}, 0)), 0)" if self.take_logs else "coalesce({}, 0)", table.dialect.cast(total, DOUBLE)
        )
        before = sums.window(sql("lag({}, {})", level, self.lookback_periods), keys, [period])
        value = Named("score", sql("({} - coalesce({}, 0))", level, before) if self.take_diffs else level)
        values = sums.extended(value)
        frame = f"ROWS BETWEEN {self.trend_periods} PRECEDING AND 1 PRECEDING"
        spread = _Spread.of(table, values, value, list(keys), [period], frame)
        low = -self.sigma_threshold if self.sigma_threshold_lower is None else self.sigma_threshold_lower
        high = self.sigma_threshold if self.sigma_threshold_upper is None else self.sigma_threshold_upper
        first, current = (
            table.dialect.truncated(table.moment(period.type, shift), self.period)
            for shift in (lambda now: earlier(now, self.test_periods, self.period), lambda now: now)
        )
        tested = all_of(sql("({0} >= {1} AND {0} < {2})", period, first, current), negated(is_null(spread.deviation)))
        units = values.extended(spread.mean, spread.deviation).narrowed(tested)
        fails = negated(spread.contains(table, value, low, high, level))
        shown = beside({self.period: period}, sum=total, score=value, trend=spread.mean, deviation=spread.deviation)
        return UnitRule(table, units, self.period, fails, shown, counts_groups=False, skips_groups=True)
