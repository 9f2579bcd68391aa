"""The query that gives each row of a partition the names of the rules that it breaks."""

from collections.abc import Sequence
from dataclasses import dataclass

from dq_checks.binding import Catalog, Table
from dq_checks.config import Check
from dq_checks.errors import CheckError
from dq_checks.measures import Named, Rows, Window, only_where, subquery
from dq_checks.partitions import Partition
from dq_checks.rules import RowRule
from dq_checks.runner.patterns import per_column
from dq_checks.sql import TRUE, Fragment, Sql, any_of, joined, sql

FAILED_CHECKS = "dq_failed_checks"
BROKEN = Sql("dq_broken")
"""The names, each followed by a comma."""


@dataclass(frozen=True)
class Sorting:
    query: Sql
    alias: Sql
    partition: Sql
    """The condition for the rows of the partition, in the source and in both results."""
    zone: str


def sorting(checks: Sequence[Check], catalog: Catalog, partition: Partition | None) -> Sorting:
    partitions = [partition] if partition else []
    options = checks[0].options.model_copy(update={"scope": None})
    table = Table(catalog, checks[0].asset, options, partitions)
    if taken := next(filter(table.schema.find, (FAILED_CHECKS, BROKEN.text)), None):
        raise CheckError(f"the source already has a column '{taken}'")
    if partition and not table.is_sliced:
        raise CheckError("nothing says which rows a partition has; set 'partition_expr'")
    names = []
    for check in checks:
        if any(
            catalog.schema(other).stored.location.database != table.schema.stored.location.database
            for other in check.others
        ):
            raise CheckError(f"'{check.name}' reads another database, which a quarantine rule cannot")
        parts = per_column(check, catalog).values() if check.column_pattern else [check]
        fails = any_of(*(_fails(part, Table(catalog, part.asset, part.options, partitions)) for part in parts))
        names.append(sql("CASE WHEN {} THEN {} ELSE '' END", fails, table.dialect.string(f"{check.name},")))
    columns = Sql("*"), sql("({}) AS {}", joined(names, " || "), BROKEN)
    query = table.unfiltered.select(*columns)
    if partition and any(check.options.scope == "table" for check in checks):  # their windows must see every row
        judged = subquery(Rows(table.unfiltered.source).select(*columns), table.alias)
        query = judged.narrowed(table.unfiltered.where).select(Sql("*"))
    return Sorting(query, table.alias, table.unfiltered.where, options.timezone)


def _fails(check: Check, table: Table) -> Sql:
    """The predicate that the check's counts and samples use, for rows that have not been filtered."""
    rule = check.expectation.rule(table)
    if not isinstance(rule, RowRule):
        raise CheckError(f"'{check.name}' does not judge single rows, so it cannot quarantine them")
    applies = rule.table.rows.where

    def written_out(column: Named) -> Sql:
        if column.name not in added:
            return column
        if not column.value.has(Window) and isinstance(column.value, Fragment) and check.options.filters:
            raise CheckError(f"'{check.name}' cannot quarantine by a window function under a filter")
        return column.value if applies == TRUE else column.value.replaced(Window, lambda window: window.apart(applies))

    added = {column.name for column in rule.over.added} if rule.over else set()
    return only_where(applies, rule.fails.replaced(Named, written_out))
