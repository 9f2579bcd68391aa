"""The profile of a table, and bounds on its metrics."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator, Field, model_validator

from dq_checks.binding import Table
from dq_checks.errors import CheckError
from dq_checks.expectations.base import READS_ROWS, Expectation
from dq_checks.expectations.bounds import Range
from dq_checks.measures import Named, count
from dq_checks.options import Bound, ColumnRef, Options
from dq_checks.profiling.metrics import (
    COLUMN_METRICS,
    FROM_THE_CATALOG,
    TABLE_METRICS,
    column_metrics,
    denominator,
    generic_type,
    is_valid,
)
from dq_checks.profiling.table import profile_of
from dq_checks.rules import AggregateRule, Claim, Counts, Finding, Judging, Rule, Settled
from dq_checks.sql import BIGINT, TRUE, Sql, all_of, negated, sql
from dq_checks.sql.types import is_of_type
from dq_checks.wording import counted, suggestion

_METRICS = list(dict.fromkeys([*TABLE_METRICS, *COLUMN_METRICS]))
_WORDS = {"gt": "above", "gte": "at least", "lt": "below", "lte": "at most", "eq": "equal to", "ne": "other than"}


def _known_metric(name: str) -> str:
    if name not in _METRICS:
        raise ValueError(f"'{name}' is not a metric with a single value{suggestion(name, _METRICS)}")
    return name


MetricName = Annotated[str, AfterValidator(_known_metric), Field(examples=_METRICS)]


class Metric(Expectation, names=["metric"]):
    """A metric of the [profile](profiles.md), alone, meets the conditions. Written `{metric: nulls_p, lte: 0.02}`."""

    options = READS_ROWS
    metric: MetricName
    column_name: ColumnRef | None = None
    gt: Bound | None = None
    gte: Bound | None = None
    lt: Bound | None = None
    lte: Bound | None = None
    eq: Bound | None = None
    ne: Bound | None = None

    @property
    def _conditions(self) -> dict[str, str]:
        return {name: str(bound) for name in _WORDS if (bound := getattr(self, name)) is not None}

    @model_validator(mode="after")
    def _can_be_judged(self) -> "Metric":
        if self.metric not in (COLUMN_METRICS if self.column_name else TABLE_METRICS):
            raise ValueError(f"'{self.metric}' is a metric of {'the table' if self.column_name else 'a column'}")
        if not self._conditions:
            raise ValueError(f"needs one of {', '.join(_WORDS)}")
        if self.metric in FROM_THE_CATALOG and self._conditions.keys() - {"eq", "ne"}:
            raise ValueError(f"'{self.metric}' takes only eq and ne")
        return self

    def validate_with(self, options: Options) -> None:
        if options.group_by and self.metric in FROM_THE_CATALOG:
            raise ValueError(f"'{self.metric}' is the same in every group")

    def own_columns(self) -> list[str]:
        return [self.column_name] if self.column_name else []

    def name_parts(self) -> list[str]:
        return [*self.own_columns(), self.metric]

    def claim(self) -> Claim:
        conditions = " and ".join(f"{_WORDS[name]} {bound}" for name, bound in self._conditions.items())
        return Claim(" of ".join([self.metric, *self.own_columns()]), conditions)

    def rule(self, table: Table) -> Rule:
        if self.column_name and self.metric in FROM_THE_CATALOG:
            return self._from_the_catalog(table, table.column(self.column_name))
        value, whole = metric_value(table, self.metric, self.column_name)
        conditions = []
        for name, bound in self._conditions.items():
            range = Range(None if name[0] == "l" else bound, None if name[0] == "g" else bound, name in ("gt", "lt"))
            computed = self.metric not in ("min", "max")
            within = (
                range.contains_ratio(table, value, whole) if whole else range.contains(table, value, computed=computed)
            )
            conditions.append(negated(sql("({})", within)) if name == "ne" else within)
        return AggregateRule(table, table.dialect.ratio(value, whole) if whole else value, all_of(*conditions))

    def _from_the_catalog(self, table: Table, column: Sql) -> Settled:
        actual = {
            "name": getattr(column, "name", self.column_name),
            "type": generic_type(column),
            "schema_type": column.type_name,
        }[self.metric]

        def equals(text: str) -> bool:
            return is_of_type(column.type, text, table.dialect.name) if self.metric == "schema_type" else text == actual

        holds = all(equals(bound) == (name == "eq") for name, bound in self._conditions.items())
        return Settled(int(not holds), actual, "" if holds else f"it is {actual}")


def metric_value(table: Table, metric: str, column_name: str | None) -> tuple[Sql, Sql | None]:
    """An aggregate of the table's rows, and what to divide it by. It may add a column to those rows."""
    name = metric.removesuffix("_p")
    columns: list[Sql] = [table.column(column_name)] if column_name else list(table.schema.columns.values())
    if column_name:
        # As in every other check, a NaN spoils a sum or a maximum, though the profile leaves it out.
        values = column_metrics(columns[0], table.dialect, columns[0])
    else:
        values = {
            "row_count": count(),
            "samples": count(),
            "col_count": sql("({} + 0 * {})", len(columns), count(), type=BIGINT),
        }
    if name in ("duplicates", "non_duplicates", "duplicate_rows"):
        twins = Named("twins", table.rows.window(count(), [*table.group_keys, *map(table.dialect.comparable, columns)]))
        table.rows = table.rows.extended(twins, alias=table.alias)
        valid = is_valid(columns[0], table.dialect) if column_name else TRUE
        values[name] = count(all_of(valid, sql("{} = 1" if name == "non_duplicates" else "{} > 1", twins)))
    if name not in values:
        raise CheckError(f"a column of type {columns[0].type_name} has no metric '{metric}'")
    return values[name], values[str(denominator(name))] if metric.endswith("_p") else None


class Profile(Expectation, names=["profile"]):
    """Always passes, and attaches the table's [profile](profiles.md) to its result."""

    options = READS_ROWS - {"group_by", "on_empty", "warn_if", "error_if", "blocking", "sample", "limit"}
    default_options = {"blocking": False}

    def claim(self) -> Claim:
        return Claim("the table", "profiled")

    def rule(self, table: Table) -> Rule:
        table.one_partition_at_a_time()
        return _Profiling(table)


@dataclass
class _Profiling(Rule):
    table: Table

    def judge(self, claim: Claim) -> Judging:
        profile: dict[str, Any] = yield from profile_of(self.table)
        message = f"the table has {counted(profile['row_count'], 'row')} and {counted(profile['col_count'], 'column')}"
        return Finding(0, profile["row_count"], message, Counts(profile["row_count"]), details={"profile": profile})
