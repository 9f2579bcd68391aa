"""How recent the newest row is."""

from typing import Annotated

from pydantic import AliasChoices, Field

from dq_checks.binding import Table
from dq_checks.expectations.base import READS_ROWS, ColumnExpectation
from dq_checks.expectations.periods import DatePart, earlier
from dq_checks.measures import aggregate
from dq_checks.options import ColumnRef
from dq_checks.rules import AggregateRule, Claim
from dq_checks.sql import Sql, is_null, sql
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
        return AggregateRule(table, newest, holds, is_null(times), demands_data=True)


class GroupsRecent(Recent, names=["expect_grouped_row_values_to_have_recent_data"], label="recent"):
    """Every group has a recent value, including a group with only NULL or future times."""

    column_name: ColumnRef = Field(validation_alias=AliasChoices("timestamp_column", "column_name"))
