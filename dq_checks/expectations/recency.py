"""How recent the newest row is."""

from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, model_validator

from dq_checks.binding import Table
from dq_checks.expectations.base import READS_ROWS, ColumnExpectation
from dq_checks.expectations.periods import DatePart, earlier
from dq_checks.measures import Listing, aggregate
from dq_checks.options import ColumnRef
from dq_checks.rules import AggregateRule, Claim, Judging, Rule
from dq_checks.sql import DATE, Sql, is_null, sql
from dq_checks.wording import counted


class Recent(ColumnExpectation, names=["expect_row_values_to_have_recent_data"]):
    """The newest value is within `interval` dateparts of now. Future rows do not count; no rows fails."""

    options = READS_ROWS
    datepart: DatePart
    interval: Annotated[int, Field(ge=0)]

    def claim(self) -> Claim:
        return Claim(f"the newest {self.column_name}", f"within the last {counted(self.interval, self.datepart)}")

    def times(self, table: Table) -> Sql:
        return table.time_column(self.column_name)

    def rule(self, table: Table) -> AggregateRule:
        times = self.times(table)
        newest = aggregate("max", times, where=sql("{} <= {}", times, table.moment(times.type)))
        oldest_allowed = table.moment(times.type, lambda now: earlier(now, self.interval, self.datepart))
        holds = sql("({} >= {})", newest, oldest_allowed)
        return AggregateRule(table, newest, holds, is_null(times), demands_data=True, passed_over="in the future")


class GroupsRecent(Recent, names=["expect_grouped_row_values_to_have_recent_data"], label="recent"):
    """Every group has a recent value, including a group with only NULL or future times."""

    column_name: ColumnRef = Field(validation_alias=AliasChoices("timestamp_column", "column_name"))


class Recency(Recent, names=["recency"], label="recent"):
    """The newest value is within `interval` dateparts of now, compared by date with `ignore_time_component`."""

    column_name: ColumnRef = Field(validation_alias=AliasChoices("field", "column_name"))
    ignore_time_component: bool = False

    def times(self, table: Table) -> Sql:
        times = super().times(table)
        return table.dialect.cast(times, DATE) if self.ignore_time_component else times


class Age(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    count: Annotated[int, Field(ge=0)]
    period: DatePart


class Freshness(ColumnExpectation, names=["freshness"]):
    """Recency with two limits, each a `count` and a `period`. A dbt source's `freshness` becomes this."""

    options = READS_ROWS
    warn_after: Age | None = None
    error_after: Age | None = None

    @model_validator(mode="after")
    def _has_a_limit(self) -> "Freshness":
        if not (self.warn_after or self.error_after):
            raise ValueError("needs warn_after, error_after or both")
        return self

    def _limits(self) -> list[tuple[Recent, bool]]:
        """Each limit, and whether it only warns."""
        return [
            (Recent(column_name=self.column_name, datepart=age.period, interval=age.count), warns)
            for age, warns in ((self.error_after, False), (self.warn_after, True))
            if age
        ]

    def claim(self) -> Claim:
        return self._limits()[-1][0].claim()

    def rule(self, table: Table) -> Rule:
        return _Stages([(recent.rule(table), recent.claim(), warns) for recent, warns in self._limits()])


@dataclass
class _Stages(Rule):
    """Reports the first rule that is broken, or else the last."""

    stages: list[tuple[Rule, Claim, bool]]

    def judge(self, claim: Claim) -> Judging:
        for rule, own_claim, warns in self.stages:
            finding = yield from rule.judge(replace(claim, complement=own_claim.complement))
            if finding.failures or finding.if_empty:
                return replace(finding, failures=0, warns=True) if warns else finding
        return finding

    def evidence(self) -> Listing | None:
        return self.stages[-1][0].evidence()
