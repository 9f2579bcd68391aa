"""What can be measured: an expression over aggregates of some rows.

The rows are a table's or are derived from them: groups, repeated keys, windows, a user's query. Every
measure can write its own plain query, and keeps the structure that a planner needs to find a better one.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any, Literal

from dq_checks.sql import (
    BIGINT,
    DOUBLE,
    FALSE,
    NULL,
    TRUE,
    DataType,
    Dialect,
    Fragment,
    IsNull,
    Sql,
    all_of,
    any_of,
    joined,
    negated,
    sql,
)
from dq_checks.sql.types import UNKNOWN

Function = Literal["count", "distinct", "min", "max", "sum", "avg", "stddev", "quantile", "custom"]


class Aggregate(Sql):
    """One aggregate function of `argument`, over the rows where `where` holds."""

    def __init__(
        self,
        function: Function,
        call: Sql,
        argument: Sql | None = None,
        where: Sql = TRUE,
        fraction: Decimal = Decimal(0),
    ) -> None:
        is_count = function in ("count", "distinct")
        super().__init__(call, type=call.type, sensitive=False if is_count else None)
        self.function = function
        self.argument = argument
        self.where = where
        self.fraction = fraction


def only_where(condition: Sql, value: Sql) -> Sql:
    """NULL on other rows. Unlike FILTER, this does not evaluate the value on them."""
    return value if condition == TRUE else sql("CASE WHEN {} THEN {} END", condition, value, type=value.type)


def count(where: Sql = TRUE) -> Aggregate:
    opposite = negated(where)
    counted = opposite.children[0] if isinstance(opposite, IsNull) else only_where(where, Sql("1"))
    counted = Sql("*") if where == TRUE else counted
    return Aggregate("count", sql("count({})", counted, type=BIGINT), where=where)


def distinct_count(value: Sql) -> Aggregate:
    return Aggregate("distinct", sql("count(DISTINCT {})", value, type=BIGINT), value)


def aggregate(function: Literal["min", "max", "sum", "avg"], value: Sql, where: Sql = TRUE) -> Aggregate:
    is_double = function != "min" and function != "max" and value.type.is_float
    is_double |= function == "avg" and value.type.is_exact
    call = Sql(function, "(", only_where(where, value), ")", type=DOUBLE if is_double else value.type)
    return Aggregate(function, call, value, where)


def total(counts: Sql, where: Sql = TRUE) -> Sql:
    """The sum of a column of counts, which is 0 on no rows."""
    return Sql("coalesce(", aggregate("sum", counts, where), ", 0)", type=BIGINT, sensitive=False)


def deviation(value: Sql, dialect: Dialect) -> Sql:
    """The sample standard deviation. It is NaN if a value is not finite, where DuckDB would raise an error."""
    finite = dialect.is_finite(value) if value.type.is_float else TRUE
    found = Aggregate(
        "stddev", sql("stddev_samp({})", dialect.cast(only_where(finite, value), DOUBLE), type=DOUBLE), value, finite
    )
    if finite == TRUE:
        return found
    nan = dialect.cast(dialect.string("NaN"), DOUBLE)
    return sql("CASE WHEN {} > 0 THEN {} ELSE {} END", count(negated(finite)), nan, found, type=DOUBLE)


def custom_aggregate(value: Sql) -> Aggregate:
    """A user's own expression over aggregates."""
    return Aggregate("custom", value)


def quantile(value: Sql, fraction: Decimal, dialect: Dialect, among: Sequence[Decimal] = ()) -> Sql:
    """`among` are the fractions that are asked for with it, which an engine can then find in one go."""
    found = Aggregate("quantile", dialect.quantile(value, fraction, among), value, fraction=fraction)
    if not value.type.is_exact:
        return found
    # The true value has no more decimals than this, so rounding removes the error of interpolating.
    decimals = value.type.scale + len(f"{fraction:f}".partition(".")[2])
    return dialect.rounded(found, decimals)


PARTITION = Sql("dq_partition")
"""In partitioned rows, the position of a row's partition."""


@dataclass(frozen=True)
class Partitioned:
    size: int
    table: Sql
    dialect: Dialect


class PerPartition(list[Any]):
    """The values of a measure of partitioned rows."""


@dataclass(frozen=True)
class Rows:
    """`FROM source WHERE where`. If they are `partitioned`, each partition is grouped and ordered apart."""

    source: Sql
    where: Sql = TRUE
    partitioned: Partitioned | None = None
    added: tuple["Named", ...] = field(default=(), compare=False)
    """The columns with which they were `extended`."""

    @property
    def outer_keys(self) -> list[Sql]:
        return [PARTITION] if self.partitioned else []

    def derived(self, query: Sql, alias: Sql | None = None) -> "Rows":
        return replace(subquery(query, alias), partitioned=self.partitioned)

    def narrowed(self, condition: Sql) -> "Rows":
        # Engines reorder the terms of an AND, but a filter may be there to keep a cast from failing.
        guarded = only_where(self.where, condition) if self.where != TRUE and condition.has(Fragment) else condition
        return replace(self, where=all_of(self.where, guarded))

    def select(self, *values: Sql, group_by: Sequence[Sql] = ()) -> Sql:
        query = sql("SELECT {} FROM {}", joined(values), self.source)
        if self.where != TRUE:
            query = sql("{} WHERE {}", query, self.where)
        return sql("{} GROUP BY {}", query, joined(group_by)) if group_by else query

    def grouped(self, keys: Sequence[Sql], *values: "Named") -> "Rows":
        """One row per group, with the columns `key_columns(keys)` and the values."""
        columns = [column.definition for column in (*key_columns(keys), *values)]
        groups = self.derived(self.select(*self.outer_keys, *columns, group_by=[*self.outer_keys, *keys]))
        return self._with_empty_partitions(groups, values) if self.partitioned and not keys else groups

    def _with_empty_partitions(self, groups: "Rows", values: Sequence["Named"]) -> "Rows":
        """Without keys an aggregate has a value even on no rows, but GROUP BY makes no group of them."""
        assert self.partitioned
        nothing, dialect = Rows(self.partitioned.table, FALSE), self.partitioned.dialect

        def on_nothing(call: Aggregate) -> Sql:
            if call.function == "custom":
                return sql("({})", nothing.select(call))
            return (
                Sql("0")
                if call.function in ("count", "distinct")
                else NULL
                if call.type is UNKNOWN
                else dialect.cast(NULL, call.type)
            )

        template = "CASE WHEN dq_rows.dq_partition IS NULL THEN {} ELSE {} END AS {}"
        columns = [sql(template, value.value.replaced(Aggregate, on_nothing), value, value) for value in values]
        every = sql("{} LEFT JOIN {} USING (dq_partition)", _every_partition(self.partitioned), groups.source)
        return self.derived(Rows(every).select(PARTITION, *columns))

    def crossed(self, source: Sql) -> "Rows":
        return replace(self, source=sql("{} CROSS JOIN {}", self.source, source))

    def with_column(self, name: Sql, value: Sql) -> "Rows":
        """One more column, under a name that a user's SQL can refer to."""
        return self.derived(self.select(Sql("*"), sql("{} AS {}", value, name)))

    def extended(self, *values: "Named", alias: Sql | None = None) -> "Rows":
        """The same rows with more columns, which may hold window functions."""
        return replace(
            self.derived(self.select(Sql("*"), *(value.definition for value in values)), alias), added=values
        )

    def window(self, call: Sql, keys: Sequence[Sql] = (), order: Sequence[Sql] = (), frame: str = "") -> Sql:
        return Window(call, [*self.outer_keys, *keys], order, frame)


class Window(Sql):
    def __init__(self, call: Sql, keys: Sequence[Sql], order: Sequence[Sql], frame: str) -> None:
        clauses = [sql("PARTITION BY {}", joined(keys))] if keys else []
        clauses += [sql("ORDER BY {}", joined(order))] if order else []
        clauses += [Sql(frame)] if frame else []
        super().__init__(call, " OVER (", joined(clauses, " "), ")", type=call.type)
        self._definition = call, keys, order, frame

    def apart(self, condition: Sql) -> "Window":
        """The same on the rows that meet a condition as if the others were not there."""
        call, keys, order, frame = self._definition
        return Window(call, [*keys, condition], order, frame)


class Named(Sql):
    """A column of derived rows. It reads as its name and keeps the type and sensitivity of its value."""

    def __init__(self, name: str, value: Sql, type: DataType | None = None) -> None:
        super().__init__(f"dq_{name}", type=type or value.type, sensitive=value.sensitive)
        self.name = name
        self.value = value
        self.definition = Sql(value, " AS ", self.text)


def key_columns(keys: Sequence[Sql]) -> list[Named]:
    return [Named(f"key_{position}", key) for position, key in enumerate(keys, 1)]


def subquery(query: Sql, alias: Sql | None = None) -> Rows:
    return Rows(sql("({}) AS {}", query, alias or Sql("dq_rows")))


def stacked(*sides: tuple[Rows, Sequence[Sql]]) -> tuple[Rows, list[Named]]:
    """Rows under each other, and their columns. Grouping these matches keys null-safely on every engine."""
    columns = [
        Named(f"stacked_{position}", Sql(*values), values[0].type)
        for position, values in enumerate(zip(*(values for _, values in sides), strict=True), 1)
    ]
    first = sides[0][0]
    selects = []
    for rows, values in sides:
        if first.partitioned and not rows.partitioned:  # every partition is compared with the whole
            rows = rows.crossed(_every_partition(first.partitioned))
        named = (sql("{} AS {}", value, column) for value, column in zip(values, columns, strict=True))
        selects.append(rows.select(*first.outer_keys, *named))
    return first.derived(joined(selects, " UNION ALL ")), columns


def _every_partition(partitioned: Partitioned) -> Sql:
    return Sql(f"(VALUES {', '.join(f'({position})' for position in range(partitioned.size))}) AS dq_all(dq_partition)")


OCCURRENCES = Named("occurrences", count())


def conflict(varying: Sequence[Sql], over: Callable[[Sql], Sql] = lambda call: call) -> Sql:
    """Whether the rows of a key differ in any of these values or, without any, are more than one."""
    differences = (
        sql("coalesce({} <> {}, FALSE)", over(aggregate("min", v)), over(aggregate("max", v))) for v in varying
    )
    return any_of(*differences) if varying else sql("({} > 1)", over(count()))


class SameValue(Sql):
    """Equality in which NULL equals NULL."""


class Conflicts(Sql):
    """A source with one row for each key that has a `conflict`: its `key_columns`, `OCCURRENCES` and `examples`."""

    def __init__(self, rows: Rows, keys: Sequence[Sql], varying: Sequence[Sql] = ()) -> None:
        self.rows = rows
        self.keys = keys
        self.varying = varying
        self.examples = [
            (Named(f"least_{position}", aggregate("min", value)), Named(f"most_{position}", aggregate("max", value)))
            for position, value in enumerate(varying, 1)
        ]
        columns = [*key_columns(keys), OCCURRENCES, *(example for pair in self.examples for example in pair)]
        query = rows.select(*rows.outer_keys, *(c.definition for c in columns), group_by=[*rows.outer_keys, *keys])
        super().__init__("(", query, " HAVING ", conflict(varying), ") AS dq_rows")

    @property
    def as_rows(self) -> Rows:
        return Rows(self, partitioned=self.rows.partitioned)

    def include(self, keys: Sequence[Sql]) -> Sql:
        """Whether a row's keys are among these, NULL being equal to NULL."""
        pairs = zip(key_columns(self.keys), keys, strict=True)
        matches = all_of(*(SameValue("(", column, " IS NOT DISTINCT FROM ", key, ")") for column, key in pairs))
        return sql("EXISTS ({})", Rows(self, matches).select(Sql("1")))


class HasParent(Sql):
    """Whether a row's keys occur among the parent's keys."""

    def __init__(self, keys: Sequence[Sql], parent: Rows, parent_keys: Sequence[Sql], dialect: Dialect) -> None:
        columns = key_columns(parent_keys)
        candidates = parent.select(*(column.definition for column in columns))
        super().__init__(dialect.occurs_in(keys, candidates, columns))
        self.keys = keys
        self.parent = parent
        self.parent_keys = parent_keys


@dataclass(frozen=True)
class Measure:
    """One value: an expression over aggregates of the rows."""

    rows: Rows
    value: Sql


@dataclass(frozen=True)
class Optional(Measure):
    """Its value is None if the engine cannot work it out, as when a sum overflows."""


@dataclass(frozen=True)
class Fetch(Measure):
    """A few rows in place of one value. Its `value` is the whole query."""

    @classmethod
    def of(
        cls,
        rows: Rows,
        columns: Sequence[Sql],
        order: Sequence[Sql] = (),
        limit: int = 1000,
        sensitive: bool | None = None,
    ) -> "Fetch":
        query = sql("{} ORDER BY {}", rows.select(*columns), joined(order)) if order else rows.select(*columns)
        is_sensitive = any(column.sensitive for column in columns) if sensitive is None else sensitive
        return cls(rows, Sql(sql("{} LIMIT {}", query, limit), sensitive=is_sensitive))


@dataclass(frozen=True)
class Recall(Measure):
    """Leaves a state for later runs. The runner answers it, with this run's point and the earlier ones."""

    state: Any = field(default=None, compare=False)
    of_the_table: bool = False

    @classmethod
    def leaving(cls, state: Any, of_the_table: bool = False) -> "Recall":
        return cls(Rows(NULL), NULL, state, of_the_table)


@dataclass(frozen=True)
class Listing:
    """Rows to show to a person, under the given headings."""

    rows: Rows
    columns: Mapping[str, Sql]
    order: Sequence[Sql] = ()

    def query(self, dialect: Dialect) -> Sql:
        headings = {dialect.identifier(heading): value for heading, value in self.columns.items()}
        query = self.rows.select(
            *(value if value == name else sql("{} AS {}", value, name) for name, value in headings.items())
        )
        return sql("{} ORDER BY {}", query, joined(self.order)) if self.order else query

    def sample(self, dialect: Dialect, size: int) -> Sql:
        """The first rows or, of partitioned rows, the first of each partition, with its position at the end."""
        if not self.rows.partitioned:
            return sql("{} LIMIT {}", self.query(dialect), size)
        columns = [Named(f"shown_{position}", value) for position, value in enumerate(self.columns.values())]
        rank = Named("rank", self.rows.window(Sql("row_number()"), order=self.order or [PARTITION]))
        ranked = subquery(self.rows.select(PARTITION, *(column.definition for column in [*columns, rank])))
        return sql("{} ORDER BY {}", ranked.narrowed(sql("{} <= {}", rank, size)).select(*columns, PARTITION), rank)
