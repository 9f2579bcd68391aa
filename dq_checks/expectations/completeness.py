"""Periods without data."""

from typing import Annotated

from pydantic import Field, model_validator

from dq_checks.binding import Table
from dq_checks.expectations.base import READS_ROWS, Expectation
from dq_checks.expectations.bounds import require_range
from dq_checks.expectations.periods import DatePart, period_of
from dq_checks.measures import OCCURRENCES, Named, aggregate, key_columns, stacked
from dq_checks.options import Bound, ColumnRef, Expression
from dq_checks.rules import Claim, UnitRule
from dq_checks.sql import Sql, is_null, literal, negated, sql


class NoGaps(Expectation, names=["expect_row_values_to_have_data_for_every_n_datepart"]):
    """Every period of `interval` `date_part`s has a row. Counts and names the missing periods.

    The range runs from the first to the last value, or from `test_start_date` up to `test_end_date`, which is
    left out. Only periods that meet `exclusion_condition`, SQL on `date_day` or the like, are required.
    """

    options = READS_ROWS
    date_col: ColumnRef
    date_part: DatePart = "day"
    interval: Annotated[int, Field(ge=1)] = 1
    exclusion_condition: Expression | None = None
    test_start_date: Bound | None = None
    test_end_date: Bound | None = None

    @model_validator(mode="after")
    def _starts_before_it_ends(self) -> "NoGaps":
        if self.test_start_date and self.test_end_date:
            require_range(self.test_start_date, self.test_end_date)
        return self

    def own_columns(self) -> list[str]:
        return [self.date_col]

    def claim(self) -> Claim:
        return Claim(self.date_col, "", "has data", "has no data")

    def rule(self, table: Table) -> UnitRule:
        dialect, part, keys = table.dialect, self.date_part, key_columns(table.group_keys)
        time = table.time_column(self.date_col)
        period = period_of(table, time, part)
        start, end = (
            period_of(table, table.bound(text, time), part) if text else None
            for text in (self.test_start_date, self.test_end_date)
        )

        first = Named("first", start or aggregate("min", period))
        last = Named("last", dialect.shifted(end, literal(-1), part) if end else aggregate("max", period))
        offset = Named("offset", dialect.integers_to(dialect.periods_between(first, last, part), self.interval))
        expected = table.rows.grouped(table.group_keys, first, last, OCCURRENCES).extended(offset)

        *_, found_period = key_columns([*table.group_keys, period])
        periods = table.rows.narrowed(negated(is_null(time))).grouped([*table.group_keys, period])
        origin = Named("first", start or periods.window(aggregate("min", found_period), keys))
        distance = dialect.periods_between(origin, found_period, part)
        found = periods.extended(origin).narrowed(sql("{} >= 0", distance))

        no, yes = literal(0), literal(1)
        both, (*identity, is_expected, has_rows) = stacked(
            (expected, [*keys, dialect.shifted(first, offset, part), yes, no]),
            (found, [*keys, dialect.shifted(origin, sql("({0} - {0} % {1})", distance, self.interval), part), no, yes]),
        )
        is_expected, has_rows = (
            Named("expected", aggregate("max", is_expected)),
            Named("found", aggregate("max", has_rows)),
        )
        name = f"date_{part}"
        units = both.grouped(identity, is_expected, has_rows).narrowed(sql("{} = 1", is_expected))
        if self.exclusion_condition:
            units = units.with_column(Sql(name), key_columns(identity)[-1]).narrowed(
                table.fragment(self.exclusion_condition)
            )
        return UnitRule(table, units, "period", sql("({} = 0)", has_rows), {name: key_columns(identity)[-1]})
