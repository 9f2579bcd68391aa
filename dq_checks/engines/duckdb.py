"""DuckDB."""

import random
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import duckdb

from dq_checks.engines.base import Engine, Location, Row, Stored
from dq_checks.errors import CheckError, DatabaseError, DataError
from dq_checks.sql import DataType, Dialect, Family, Sql, sql

Connection = duckdb.DuckDBPyConnection
Opened = TypeVar("Opened")

LOCK_WAIT_SECONDS = 120.0

_FAMILIES = {
    "float": Family.FLOAT,
    "double": Family.FLOAT,
    "varchar": Family.TEXT,
    "boolean": Family.BOOLEAN,
    "date": Family.DATE,
    "timestamp with time zone": Family.TIMESTAMPTZ,
    **dict.fromkeys(["timestamp", "timestamp_s", "timestamp_ms", "timestamp_ns"], Family.TIMESTAMP),
    **{
        sign + name: Family.INTEGER
        for name in ("tinyint", "smallint", "integer", "bigint", "hugeint")
        for sign in ("", "u")
    },
}
_ABOUT_THE_SQL = (duckdb.ParserException, duckdb.BinderException, duckdb.CatalogException)


class DuckDB(Engine):
    dialect = Dialect()

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        # Otherwise the name of a missing table could find a Python variable.
        connection.execute("SET python_enable_replacements = false")

    @classmethod
    @contextmanager
    def open(
        cls, path: str, settings: Mapping[str, Any] | None = None, lock_wait: float = LOCK_WAIT_SECONDS
    ) -> Iterator["DuckDB"]:
        """Opens a file read-only, waiting for writers in other processes."""
        with _when_unlocked(lambda: _connect(path, dict(settings or {})), path, lock_wait) as connection:
            connection.execute("SET enable_progress_bar = false")
            yield cls(connection)

    @classmethod
    @contextmanager
    def borrow(cls, connection: Connection) -> Iterator["DuckDB"]:
        """Uses the caller's own connection, with its temporary tables, and restores its settings."""
        try:
            ((zone, replacements),) = connection.execute(
                "SELECT current_setting('TimeZone'), current_setting('python_enable_replacements')"
            ).fetchall()
        except duckdb.Error as error:
            raise DatabaseError(f"cannot use the connection: {_summary(error)}") from None
        try:
            yield cls(connection)
        finally:
            connection.execute(cls.dialect.set_timezone(zone).text)
            connection.execute(f"SET python_enable_replacements = {bool(replacements)}")

    def attach(self, path: str, name: str, lock_wait: float = LOCK_WAIT_SECONDS) -> None:
        """Makes another file readable as the database `name`."""
        attach = sql("ATTACH {} AS {} (READ_ONLY)", self.dialect.string(path), self.dialect.identifier(name))
        _when_unlocked(lambda: self._connection.execute(attach.text), path, lock_wait)

    def find(self, location: Location) -> Stored:
        name = self.dialect.identifier(*location.parts)
        try:
            return Stored(location, name, self.describe(sql("SELECT * FROM {}", name)), self._is_table(location))
        except CheckError as error:
            raise self.missing(location) or error from None

    def tables(self) -> list[Location]:
        return [
            Location(*row) for row in self.fetch(Sql("SELECT table_name, table_schema FROM information_schema.tables"))
        ]

    def default_schema(self) -> str:
        return str(self.fetch(Sql("SELECT current_schema()"))[0][0])

    def _is_table(self, location: Location) -> bool:
        name = self.dialect.string(location.table.lower())
        views = sql("SELECT 1 FROM duckdb_views() WHERE NOT internal AND lower(view_name) = {}", name)
        return not self.fetch(views)

    def describe(self, query: Sql) -> dict[str, DataType]:
        with _as_check_errors():
            relation = self._connection.sql(self._one_select(query))
            return dict(zip(relation.columns, map(_data_type, relation.types), strict=True))

    def fetch(self, query: Sql) -> list[Row]:
        with _as_check_errors():
            return self._connection.execute(self._one_select(query)).fetchall()

    def use_timezone(self, zone: str) -> None:
        with _as_check_errors():
            self._connection.execute(self.dialect.set_timezone(zone).text)

    def _one_select(self, query: Sql) -> duckdb.Statement:
        """DuckDB's own parser has the last word on whether a text only reads."""
        statements = self._connection.extract_statements(query.text)
        if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
            raise CheckError("the SQL is not a single SELECT")
        return statements[0]


def _connect(path: str, settings: dict[str, Any]) -> Connection:
    if path.startswith(":memory:"):
        return duckdb.connect(path, config=settings)
    if ":" not in path[2:] and not Path(path).expanduser().is_file():
        raise DatabaseError(f"there is no database file '{path}'")
    try:
        return duckdb.connect(path, read_only=True, config=settings)
    except duckdb.ConnectionException:
        # This process has the file open already, and DuckDB shares it only under the same settings.
        try:
            return duckdb.connect(path, config=settings)
        except duckdb.ConnectionException:
            return duckdb.connect(path, config={"custom_user_agent": "dagster", **settings})


def _when_unlocked(attempt: Callable[[], Opened], path: str, lock_wait: float) -> Opened:
    deadline = time.monotonic() + lock_wait
    while True:
        try:
            return attempt()
        except duckdb.Error as error:
            if not any(sign in str(error) for sign in ("Could not set lock", "used by another process")):
                raise DatabaseError(f"cannot open '{path}': {_summary(error)}") from None
            if time.monotonic() >= deadline:
                message = f"'{path}' was still locked after {lock_wait:g} seconds: {_summary(error)}"
                raise DatabaseError(message) from None
        time.sleep(random.uniform(0.05, 0.25))


@contextmanager
def _as_check_errors() -> Iterator[None]:
    try:
        yield
    except _ABOUT_THE_SQL as error:
        raise CheckError(_summary(error), quotes_sql=True) from None
    except duckdb.Error as error:
        raise DataError(_summary(error), type(error).__name__) from None


def _summary(error: duckdb.Error) -> str:
    """The message on one line, without the excerpt of our query that follows it."""
    return " ".join(str(error).split("\n\n")[0].split("\nLINE ")[0].split())


def _data_type(type: Any) -> DataType:
    if type.id == "decimal":
        return DataType(str(type), Family.DECIMAL, **dict(type.children))
    if type.id == "enum":
        return DataType(str(type), Family.ENUM, labels=frozenset(dict(type.children)["values"]))
    return DataType(str(type), _FAMILIES.get(type.id, Family.OTHER), precision=39)
