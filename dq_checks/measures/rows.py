"""The rows that are measured: a table's, or groups, windows and stacks of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from dq_checks.measures.aggregates import Aggregate, only_where
from dq_checks.sql import (
    FALSE,
    NULL,
    TRUE,
    DataType,
    Dialect,
    Fragment,
    Sql,
    all_of,
    joined,
    sql,
)
from dq_checks.sql.types import UNKNOWN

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

        # After USING, Spark could take the alias in dq_rows.dq_partition for a column.
        groups = groups.extended(Named("has_group", Sql("1")))
        template = "CASE WHEN dq_has_group IS NULL THEN {} ELSE {} END AS {}"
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
