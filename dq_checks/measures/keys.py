"""Keys that repeat, and keys that another table must have."""

from collections.abc import Callable, Sequence

from dq_checks.measures.aggregates import aggregate, count
from dq_checks.measures.rows import Named, Rows, key_columns
from dq_checks.sql import (
    Dialect,
    Sql,
    all_of,
    any_of,
    sql,
)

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
