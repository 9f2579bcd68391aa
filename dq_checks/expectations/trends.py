"""Checks that learn from earlier results. They warn by default, and pass while there is too little history."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Annotated, Any

from pydantic import Field, model_validator

from dq_checks.binding import Table
from dq_checks.errors import CheckError
from dq_checks.expectations.base import READS_ROWS, Expectation, without_numbers
from dq_checks.expectations.bounds import require_range
from dq_checks.expectations.profile import MetricName, metric_value
from dq_checks.expectations.schema import OnSchema
from dq_checks.forecast import forecast
from dq_checks.history import Point
from dq_checks.measures import Recall, custom_aggregate
from dq_checks.options import ColumnRef, Expression, Number
from dq_checks.profiling.metrics import COLUMN_METRICS, FROM_THE_CATALOG, TABLE_METRICS
from dq_checks.rules import AggregateRule, Claim, Finding, Judging, QueryValueRule, Rule
from dq_checks.sql import TRUE
from dq_checks.wording import HIDDEN, counted, displayed, listed

WARNS = {"severity": "warn"}
KEEPS_NO_SECRETS = "its history would hold sensitive values; check a count or a share instead"


def learning(value: Any, has: int, needs: int) -> Finding:
    return Finding(0, value, f"Still learning: {has} of the {counted(needs, 'earlier result')} needed")


class OnNumber(Expectation):
    """A kind about one number: a `metric` of the profile, an aggregate `expression`, or a `query`."""

    options = READS_ROWS - {"group_by", "sample", "limit"}
    default_options = WARNS
    column_name: ColumnRef | None = None
    metric: MetricName | None = None
    expression: Expression | None = None
    query: Expression | None = None

    @model_validator(mode="after")
    def _measures_one_thing(self) -> "OnNumber":
        if [self.metric, self.expression, self.query].count(None) != 2:
            raise ValueError("needs one of metric, expression and query")
        if self.metric in FROM_THE_CATALOG or self.metric not in (
            None,
            *(COLUMN_METRICS if self.column_name else TABLE_METRICS),
        ):
            raise ValueError(f"'{self.metric}' is not a number about {'a column' if self.column_name else 'a table'}")
        return self

    def own_columns(self) -> list[str]:
        return [self.column_name] if self.column_name else []

    def name_parts(self) -> list[str]:
        return [*self.own_columns(), self.metric or without_numbers(self.expression or "query"), self.label]

    @property
    def subject(self) -> str:
        return (
            " of ".join([self.metric, *self.own_columns()]) if self.metric else self.expression or "the query's value"
        )

    @abstractmethod
    def compare(self, value: float, point: Point, past: Sequence[Point], claim: Claim) -> Finding:
        """The verdict on a finite value."""

    def rule(self, table: Table) -> Rule:
        if self.query:
            return _AgainstHistory(self, QueryValueRule(table, self.query, lambda value: TRUE))
        if self.expression:
            return _AgainstHistory(
                self, AggregateRule(table, custom_aggregate(table.expression(self.expression)), TRUE)
            )
        value, whole = metric_value(table, str(self.metric), self.column_name)
        return _AgainstHistory(self, AggregateRule(table, table.dialect.ratio(value, whole) if whole else value, TRUE))


@dataclass
class _AgainstHistory(Rule):
    kind: OnNumber
    measuring: Rule

    def judge(self, claim: Claim) -> Judging:
        measured = yield from self.measuring.judge(claim)
        value = measured.observed
        if value is HIDDEN:
            raise CheckError(KEEPS_NO_SECRETS)
        if not isinstance(value, int | float | Decimal | None):
            raise CheckError(f"{claim.subject} is not a number")
        is_usable = value is not None and math.isfinite(value)
        ((point, past),) = yield [Recall.leaving(float(value or 0) if is_usable else None)]
        if not is_usable:
            return measured if value is None else Finding(1, value, f"{claim.subject} is {value}")
        return replace(self.kind.compare(point.state, point, past, claim), observed=value, rows=measured.rows)


class Change(OnNumber, names=["change"]):
    """The change of a number since the previous run or partition is within the bounds.

    The number is a `metric` of the profile, an aggregate `expression` or a `query`. With `relative`, the change is
    a fraction of the previous value, so that -0.2 is a drop of a fifth.
    """

    min_value: Decimal | None = None
    max_value: Decimal | None = None
    relative: bool = False

    @model_validator(mode="after")
    def _has_a_range(self) -> "Change":
        require_range(*(None if bound is None else f"{bound:f}" for bound in (self.min_value, self.max_value)))
        return self

    def claim(self) -> Claim:
        limits = [
            (word, bound)
            for word, bound in (("at least", self.min_value), ("at most", self.max_value))
            if bound is not None
        ]
        words = " and ".join(f"{word} {bound:+%}" if self.relative else f"{word} {bound:+f}" for word, bound in limits)
        return Claim(self.subject, f"by {words}", "changes", "does not change")

    def compare(self, value: float, point: Point, past: Sequence[Point], claim: Claim) -> Finding:
        if not past:
            return learning(value, 0, 1)
        previous, current = Decimal(repr(past[-1].state)), Decimal(repr(value))
        unit = abs(previous) if self.relative else 1
        low, high = (None if bound is None else previous + bound * unit for bound in (self.min_value, self.max_value))
        holds = (low is None or low <= current) and (high is None or current <= high)
        share = f" ({(current - previous) / abs(previous):+.1%})" if previous else ""
        move = f"from {displayed(past[-1].state)} to {displayed(value)}{share}"
        message = f"{claim.subject} went {move}, {'within' if holds else 'outside'} the limits"
        numbers = {"previous": previous, "change": current - previous, "expected_min": low, "expected_max": high}
        return Finding(
            int(not holds), value, message, details={k: float(v) for k, v in numbers.items() if v is not None}
        )


class Anomaly(OnNumber, names=["anomaly"]):
    """A number is in the range that its history predicts, given its trend and the weekday.

    The range spans `sigmas` robust deviations, and at least the share `tolerance` of the expected value, each way.
    """

    sigmas: Number = Decimal(4)
    tolerance: Number = Decimal("0.15")
    min_history: Annotated[int, Field(ge=3, le=100)] = 7

    def claim(self) -> Claim:
        return Claim(self.subject, "in line with its history")

    def compare(self, value: float, point: Point, past: Sequence[Point], claim: Claim) -> Finding:
        if len(past) < self.min_history:
            return learning(value, len(past), self.min_history)
        found = forecast(
            [p.at for p in past], [p.state for p in past], point.at, float(self.sigmas), float(self.tolerance)
        )
        holds = found.low <= value <= found.high or math.isclose(value, found.expected, rel_tol=1e-9)
        range = " to ".join(displayed(float(f"{bound:.4g}")) for bound in (found.low, found.high))
        message = f"{claim.subject} is {displayed(value)}, {'within' if holds else 'outside'} the expected {range}"
        details = {
            "expected": float(found.expected),
            "expected_min": float(found.low),
            "expected_max": float(found.high),
        }
        return Finding(int(not holds), value, message, details=details)


class SchemaDrift(OnSchema, names=["schema_drift"]):
    """The columns and their types are as they were before. Counts the columns added, dropped and retyped."""

    default_options = WARNS

    def claim(self) -> Claim:
        return Claim("the schema", "as before")

    def rule(self, table: Table) -> Rule:
        return _SchemaHistory({name: column.type_name for name, column in table.schema.columns.items()})


@dataclass
class _SchemaHistory(Rule):
    columns: dict[str, str]

    def judge(self, claim: Claim) -> Judging:
        ((_, past),) = yield [Recall.leaving(self.columns, of_the_table=True)]
        if not past:
            return learning(len(self.columns), 0, 1)
        before, now = past[-1].state, self.columns
        changes = {name: "added" for name in now if name not in before} | {
            name: "dropped" for name in before if name not in now
        }
        changes |= {
            name: f"retyped from {before[name]} to {now[name]}"
            for name in now
            if before.get(name, now[name]) != now[name]
        }
        detail = f": {listed([f'{name} was {change}' for name, change in changes.items()])}" if changes else ""
        sample = [{"column": name, "change": change} for name, change in changes.items()]
        return Finding(len(changes), len(now), claim.sentence(not changes) + detail, sample=sample)
