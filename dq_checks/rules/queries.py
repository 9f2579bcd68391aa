"""Rules on the output of a user's own query."""

from collections.abc import Callable

from dq_checks.binding import Table
from dq_checks.errors import CheckError
from dq_checks.measures import Listing, Measure, aggregate, count, subquery
from dq_checks.rules.aggregates import as_verdict, when_undefined
from dq_checks.rules.base import Claim, Counts, Finding, Judging, Rule
from dq_checks.sql import Column, Fragment, Sql, sql
from dq_checks.sql.fragments import read_fragment
from dq_checks.wording import counted, displayed

_THIS = Sql("dq_table")
_CAN_RENAME = {"union", "pivot", "unpivot", "replace", "rename", "values", "with", "unnest", "lateral"}


class QueryRule(Rule):
    """The query returns no rows."""

    def __init__(self, table: Table, query: str) -> None:
        table.one_partition_at_a_time()
        self.table = table
        written = table.fragment(query, this=_THIS)
        whole = Fragment(
            sql("WITH {} AS ({}) SELECT * FROM {} AS dq_query", _THIS, table.rows.select(Sql("*")), written)
        )
        self.rows = subquery(whole)
        self.columns: dict[str, Sql] = {
            name: Column(name, table.dialect.identifier(name), type, self._may_be_sensitive(name, query, written))
            for name, type in table.catalog.engine.describe(whole).items()
        }

    def _may_be_sensitive(self, name: str, query: str, written: Sql) -> bool:
        """Once a query touches a sensitive column, only what plainly passes through it unchanged is shown."""
        schema = self.table.schema
        column = schema.find(name)
        if not written.sensitive or (column and column.sensitive):
            return column.sensitive if column else schema.target.sensitivity.covers(name)
        reading = read_fragment(query, self.table.dialect.name)
        reads_others = any(piece.kind == "asset" for piece in reading.pieces)
        return not column or reads_others or bool(reading.words & _CAN_RENAME) or _defines(query, name, self.table)

    def judge(self, claim: Claim) -> Judging:
        (rows,) = yield [Measure(self.rows, count())]
        message = f"the query returns {counted(rows, 'failing row')}"
        return Finding(rows, rows, message, Counts(failed=rows), has_examples=rows > 0)

    def evidence(self) -> Listing:
        return Listing(self.rows, self.columns)


class QueryValueRule(QueryRule):
    """The query returns one value, of which a condition holds."""

    def __init__(self, table: Table, query: str, holds: Callable[[Sql], Sql]) -> None:
        super().__init__(table, query)
        if len(self.columns) != 1:
            raise CheckError(f"the query returns {len(self.columns)} columns where one is needed")
        self.value = aggregate("max", *self.columns.values())
        self.holds = as_verdict(holds(self.value))

    def judge(self, claim: Claim) -> Judging:
        rows, value, holds = yield [Measure(self.rows, part) for part in (count(), self.value, self.holds)]
        if rows > 1:
            raise CheckError(f"the query returns {rows:,} rows where one is needed")
        if value is None:
            return Finding(
                0, None, "Nothing to measure: the query returns no value", if_empty=when_undefined(self.table)
            )
        return Finding(int(not holds), value, f"{claim.subject} is {displayed(value)}, which {claim.predicate(holds)}")


def _defines(query: str, name: str, table: Table) -> bool:
    """Whether the query could give the name to something else."""
    import sqlglot

    pieces = read_fragment(query, table.dialect.name).pieces
    try:
        tree = sqlglot.parse_one("".join("t" if p.kind == "table" else p.text for p in pieces), table.dialect.name)
    except sqlglot.errors.SqlglotError:
        return True
    names = [alias.alias for alias in tree.find_all(sqlglot.exp.Alias)]
    names += [column.name for alias in tree.find_all(sqlglot.exp.TableAlias) for column in alias.columns]
    defined = set(map(str.casefold, names))
    qualifiers = {part.name.casefold() for column in tree.find_all(sqlglot.exp.Column) for part in column.parts[:-1]}
    has_fields = bool(qualifiers) and any(
        column.sensitive and {"(", "<"} & set(column.type.name) for column in table.schema.columns.values()
    )
    return has_fields or bool(qualifiers & defined) or name.casefold() in defined
