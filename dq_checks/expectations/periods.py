"""Units of time, under the names that dbt's warehouses give them."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal

from dateutil.relativedelta import relativedelta
from pydantic import BeforeValidator

from dq_checks.binding import Table
from dq_checks.errors import CheckError
from dq_checks.sql import TIMESTAMP, TIMESTAMPTZ, Sql

_ELAPSED = {
    "millisecond": timedelta(milliseconds=1),
    "second": timedelta(seconds=1),
    "minute": timedelta(minutes=1),
    "hour": timedelta(hours=1),
}
_CALENDAR = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "quarter": relativedelta(months=3),
    "year": relativedelta(years=1),
}


def _singular(value: Any) -> Any:
    return value.lower().removesuffix("s") if isinstance(value, str) else value


DatePart = Annotated[
    Literal["millisecond", "second", "minute", "hour", "day", "week", "month", "quarter", "year"],
    BeforeValidator(_singular),
]


def earlier(moment: datetime, amount: int, part: str) -> datetime:
    """Hours are elapsed time and days are calendar days, which matters when the clocks change."""
    try:
        if part in _CALENDAR:
            return moment - _CALENDAR[part] * amount
        return (moment.astimezone(UTC) - _ELAPSED[part] * amount).astimezone(moment.tzinfo)
    except (OverflowError, ValueError):
        raise CheckError(f"{amount} {part}s before now is outside the calendar") from None


def has_clock_changes(table: Table, part: str) -> bool:
    """Whether periods of this length can differ between the local clock and elapsed time."""
    return part in _ELAPSED and table.options.timezone != "UTC"


def period_of(table: Table, time: Sql, part: str) -> Sql:
    """The start of the period that a time is in.

    Days follow the local calendar. Hours follow elapsed time, so that a clock change leaves no gap.
    """
    type = TIMESTAMPTZ if has_clock_changes(table, part) else TIMESTAMP
    return table.dialect.truncated(table.dialect.cast(time, type), part)
