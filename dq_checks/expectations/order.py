"""Rules that compare each row with its neighbour."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain
from typing import Annotated, ClassVar, Literal

from pydantic import Field, model_validator

from dq_checks.binding import Table
from dq_checks.expectations.base import ColumnExpectation, Expectation
from dq_checks.expectations.bounds import are_equal, is_nan
from dq_checks.expectations.periods import DatePart, has_clock_changes
from dq_checks.measures import Named
from dq_checks.options import AnyCase, ColumnRef, ColumnRefs
from dq_checks.rules import Claim, RowRule
from dq_checks.rules.base import beside
from dq_checks.sql import (
    DOUBLE,
    TIMESTAMPTZ,
    DataType,
    Family,
    Sql,
    all_of,
    any_null,
    any_of,
    is_null,
    literal,
    negated,
    sql,
)

Step = Annotated[Decimal, Field(gt=0, lt=10**18)]

_SORT_KEY = re.compile(r"(.+?)(\s+asc|\s+desc)?(\s+nulls\s+(?:first|last))?\s*", re.IGNORECASE | re.DOTALL)
_WIDE_INTEGER = DataType("DECIMAL(38, 0)", Family.DECIMAL)
_FLOAT_ERROR = dict.fromkeys(("FLOAT", "float", "real"), Decimal("2e-7"))


def _following(table: Table, shown: dict[str, Sql], value: Sql, previous: Named, follows: Sql) -> RowRule:
    holds = all_of(negated(is_nan(table, value)), any_of(is_null(previous), follows))
    over = table.rows.extended(previous, alias=table.alias)
    # As in dbt, rows are counted also where there are groups, unless an option is about each group.
    judged = table if table.options.mostly is not None or table.options.on_empty else table.regrouped({})
    return RowRule(judged, beside(table.groups | shown, previous=previous), holds, is_null(value), over=over)


def _sorting(table: Table, texts: list[str]) -> Iterator[tuple[str, Sql, Sql]]:
    """Each heading, value and term of the ORDER BY. dbt pastes these into one, so they may have a direction."""
    for text in chain.from_iterable(map(table.items, texts)):
        parts = None if table.schema.find(text) else _SORT_KEY.fullmatch(text)
        name, direction, nulls = parts.groups("") if parts else (text, "", "")
        ((heading, value),) = table.single(name).items()
        yield heading, value, Sql(value, direction.upper(), nulls.upper() or " NULLS LAST")


def _previous(table: Table, value: Sql, order: list[Sql]) -> Named:
    """NULL and NaN are put in a window of their own, so that they hide no break in the order."""
    apart = any_of(is_null(value), is_nan(table, value))
    return Named(
        "previous", table.rows.window(sql("lag({})", value, type=value.type), [*table.group_keys, apart], order)
    )


def _is_step(table: Table, low: Sql, high: Sql, step: Decimal) -> Sql:
    if high.type.is_float:
        # Stored floats are only as exact as their size allows, but that must never excuse a real gap.
        low, wide = table.dialect.cast(low, DOUBLE), table.dialect.cast(high, DOUBLE)
        error = sql("{} * greatest(abs({}), abs({}))", _FLOAT_ERROR.get(high.type.name, Decimal("1e-15")), low, wide)
        gap = sql("({} - {})", wide, low, type=DOUBLE)
        near = sql("(abs({0} - {1}) <= least({2}, {1} / 100.0))", gap, step, error)
        return any_of(near, are_equal(table, gap, literal(step)))
    if high.type.family is Family.INTEGER:
        low = table.dialect.cast(low, _WIDE_INTEGER)
    elif high.type.precision == 38 > high.type.scale > 0:  # without room for a carry, Spark drops a decimal
        low = table.dialect.cast(low, DataType(f"DECIMAL(37, {high.type.scale})", Family.DECIMAL))
    return sql("({} + {} = {})", low, step, high)


class Increasing(ColumnExpectation, names=["expect_column_values_to_be_increasing"]):
    """In the order of `sort_column`, each value is above the previous one that is not NULL, by `step` if given.

    A sort column may be followed by `desc`. Counts rows, or groups if they have `mostly` or `on_empty`.
    """

    sort_column: ColumnRefs
    strictly: bool = True
    step: Step | None = None
    rises: ClassVar[bool] = True

    def claim(self) -> Claim:
        step = f" in steps of {self.step}" if self.step else ""
        return Claim(self.column_name, f"{self.label}{step} along {', '.join(self.sort_column)}")

    def rule(self, table: Table) -> RowRule:
        value, sort = table.column(self.column_name), list(_sorting(table, self.sort_column))
        # Rows that tie in the sort have no order, so they are put in the one that is asked for.
        order = [*(term for _, _, term in sort), value if self.rises else sql("{} DESC", value)]
        previous = _previous(table, value, order)
        low, high = (previous, value) if self.rises else (value, previous)
        follows = sql("({} < {})" if self.strictly else "({} <= {})", low, high)
        if self.step:
            follows = _is_step(table, low, high, self.step)
        shown = {heading: key for heading, key, _ in sort} | table.columns([self.column_name])
        return _following(table, shown, value, previous, follows)


class Decreasing(Increasing, names=["expect_column_values_to_be_decreasing"]):
    """In the order of `sort_column`, each value is below the previous one that is not NULL, by `step` if given."""

    rises = False


class Sequential(ColumnExpectation, names=["sequential_values"]):
    """The sorted values are `interval` apart, in `datepart`s for times. Month ends follow each other."""

    interval: Step = Decimal(1)
    datepart: DatePart | None = None

    @model_validator(mode="after")
    def _whole_periods(self) -> "Sequential":
        if self.datepart and self.interval % 1:
            raise ValueError("with a datepart, interval must be a whole number")
        return self

    def claim(self) -> Claim:
        return Claim(self.column_name, f"sequential in steps of {self.interval} {self.datepart or ''}".strip())

    def rule(self, table: Table) -> RowRule:
        value = table.time_column(self.column_name) if self.datepart else table.column(self.column_name)
        previous = _previous(table, value, [value])
        return _following(table, {self.column_name: value}, value, previous, self._follows(table, previous, value))

    def _follows(self, table: Table, previous: Sql, value: Sql) -> Sql:
        if not self.datepart:
            return _is_step(table, previous, value, self.interval)
        shifted, amount = table.dialect.shifted, literal(int(self.interval))
        follows = sql("({} = {})", shifted(previous, amount, self.datepart), value)
        if value.type.family is Family.TIMESTAMP and has_clock_changes(table, self.datepart):
            before, after = (table.dialect.cast(time, TIMESTAMPTZ) for time in (previous, value))
            return any_of(follows, sql("({} = {})", shifted(before, amount, self.datepart), after))
        if self.datepart not in ("month", "quarter", "year"):
            return follows
        day_after, next_day_after = (shifted(time, literal(1), "day") for time in (previous, value))
        month_ends = "(EXTRACT(DAY FROM {}) = 1 AND {} = {})"
        return any_of(follows, sql(month_ends, day_after, shifted(day_after, amount, self.datepart), next_day_after))


class ExclusiveRanges(Expectation, names=["mutually_exclusive_ranges"]):
    """Ranges do not overlap; touching is no overlap. `gaps` between them can be required or forbidden. NULL fails."""

    lower_bound_column: ColumnRef
    upper_bound_column: ColumnRef
    partition_by: ColumnRefs | None = None
    gaps: Annotated[Literal["allowed", "not_allowed", "required"], AnyCase] = "allowed"
    zero_length_range_allowed: bool = False

    def own_columns(self) -> list[str]:
        return [self.lower_bound_column, self.upper_bound_column]

    def claim(self) -> Claim:
        gaps = {"allowed": "clear of", "not_allowed": "joined to", "required": "apart from"}[self.gaps]
        return Claim(
            f"the range from {self.lower_bound_column} to {self.upper_bound_column}", f"valid and {gaps} the next"
        )

    def rule(self, table: Table) -> RowRule:
        lower, upper = map(table.column, self.own_columns())
        parts = table.columns(self.partition_by or [])
        within, order = [*table.group_keys, *parts.values(), is_null(lower)], [lower, sql("{} NULLS LAST", upper)]
        next_lower, next_upper = (
            Named(name, table.rows.window(sql("lead({})", bound), within, order))
            for name, bound in (("next_lower", lower), ("next_upper", upper))
        )
        valid = sql("({} <= {})" if self.zero_length_range_allowed else "({} < {})", lower, upper)
        spacing = {"allowed": "({} <= {})", "not_allowed": "({} = {})", "required": "({} < {})"}[self.gaps]
        repeated_point = sql("coalesce({0} = {1} AND {0} = {2}, FALSE)", lower, upper, next_upper)
        clear = any_of(is_null(next_lower), sql(spacing, upper, next_lower), repeated_point)
        shown = beside(parts | table.columns(self.own_columns()), next_lower_bound=next_lower)
        over = table.rows.extended(next_lower, next_upper, alias=table.alias)
        holds = all_of(valid, clear, negated(is_nan(table, upper)))
        return RowRule(table, shown, holds, any_null(lower, upper), nulls="fail", over=over)
