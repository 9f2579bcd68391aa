"""What a rule can ask for: a value, a few rows, earlier runs or a listing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from dq_checks.measures.rows import PARTITION, Named, Rows, subquery
from dq_checks.sql import (
    NULL,
    Dialect,
    Sql,
    joined,
    sql,
)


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
