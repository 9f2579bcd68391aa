"""DuckDB."""

import random
import re
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent import futures
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

import duckdb

from dq_checks.engines.base import Engine, Location, Row, Stored, Strategy
from dq_checks.errors import CheckError, DatabaseError, DataError, QueryTimeoutError
from dq_checks.sql import Cost, DataType, Dialect, Family, Sql, TableName, sql
from dq_checks.sql.types import without_labels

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
_SETTINGS = {
    "python_enable_replacements": "false",  # or the name of a missing table could find a Python variable
    "enable_progress_bar": "false",
    "perfect_ht_threshold": "18",  # groups small integers by array index
}
_STREAMING = re.compile(r"PROJECTION|FILTER|UNION|(SEQ|PARQUET|PANDAS|ARROW)_SCAN|READ_PARQUET")
_ABOUT_THE_SQL = (duckdb.ParserException, duckdb.BinderException, duckdb.CatalogException)


class DuckDB(Engine):
    dialect = Dialect()

    # Those pay only on other engines.
    strategies = frozenset(Strategy) - {
        Strategy.JOINT_GROUPS,
        Strategy.ANTI_JOINS,
        Strategy.KEY_NUMBERS,
        Strategy.KEY_WORDS,
    }

    def __init__(self, connection: Connection, is_own: bool = False) -> None:
        """Only on a connection of our own is it certain that a second session sees the same tables."""
        self._connection = connection
        self._is_own = is_own
        self._thread = futures.ThreadPoolExecutor(1)
        self._sibling: DuckDB | None = None
        self._zone = "UTC"
        self._kept: list[Sql] = []
        connection.execute("".join(f"SET {name} = {value};" for name, value in _SETTINGS.items()))

    @classmethod
    @contextmanager
    def open(
        cls, path: str, settings: Mapping[str, Any] | None = None, lock_wait: float = LOCK_WAIT_SECONDS
    ) -> Iterator["DuckDB"]:
        """Opens a file read-only, waiting for writers in other processes."""
        with when_unlocked(lambda: _connect(path, dict(settings or {})), path, lock_wait) as connection:
            yield cls(connection, is_own=True)

    @classmethod
    @contextmanager
    def borrow(cls, connection: Connection) -> Iterator["DuckDB"]:
        """Uses the caller's own connection, with its temporary tables, and restores its settings."""
        try:
            names = ["TimeZone", *_SETTINGS]
            (before,) = connection.execute(f"SELECT {', '.join(f'current_setting({n!r})' for n in names)}").fetchall()
        except duckdb.Error as error:
            raise DatabaseError(f"cannot use the connection: {summary(error)}") from None
        engine = cls(connection)
        try:
            yield engine
        finally:
            with suppress(duckdb.Error):  # the caller's transaction may have been aborted
                for name in engine._kept:
                    connection.execute(sql("DROP TABLE {}", name).text)
                for setting, value in zip(names, before, strict=True):
                    connection.execute(f"SET {setting} = {cls.dialect.string(str(value)).text}")

    def attach(self, path: str, name: str, lock_wait: float = LOCK_WAIT_SECONDS) -> None:
        """Makes another file readable as the database `name`."""
        attach = sql("ATTACH {} AS {} (READ_ONLY)", self.dialect.string(path), self.dialect.identifier(name))
        when_unlocked(lambda: self._connection.execute(attach.text), path, lock_wait)

    def find(self, location: Location) -> Stored:
        name = self.dialect.identifier(*location.parts)
        try:
            columns = self.describe(sql("SELECT * FROM {}", name))
        except CheckError as error:
            raise self.missing(location) or error from None
        alias = self.dialect.identifier(location.table)
        return Stored(location, TableName(name, alias, self._cost(name), list(columns)), columns)

    def tables(self) -> list[Location]:
        return [
            Location(*row)
            for row in self.fetch(
                Sql(
                    "SELECT table_name, table_schema FROM information_schema.tables "
                    "WHERE NOT regexp_matches(table_name, '^dq_(kept|frame)_') ORDER BY 2, 1"
                )
            )
        ]

    def default_schema(self) -> str:
        return str(self.fetch(Sql("SELECT current_schema()"))[0][0])

    def _cost(self, name: Sql) -> Cost:
        with _as_check_errors():
            ((_, plan),) = self._connection.execute(f"EXPLAIN (FORMAT JSON) SELECT * FROM {name.text}").fetchall()
        operators = [name.strip() for name in re.findall(r'"name": "([^"]*)"', plan)]
        # A view that only picks the columns of a table is as good as that table.
        if operators == ["SEQ_SCAN"] and '"Filters"' not in plan:
            return "stored"
        return "streamed" if all(map(_STREAMING.fullmatch, operators)) else "computed"

    def describe(self, query: Sql) -> dict[str, DataType]:
        with _as_check_errors():
            self._one_select(query)
            relation = self._connection.sql(f"SELECT * FROM ({query.text}) LIMIT 0")  # making a relation starts it
            return dict(zip(relation.columns, map(_data_type, relation.types), strict=True))

    def fetch(self, query: Sql) -> list[Row]:
        with _as_check_errors():
            return self._run(self._one_select(query))

    def use_timezone(self, zone: str) -> None:
        with _as_check_errors():
            self._connection.execute(self.dialect.set_timezone(zone).text)
        self._zone = zone
        if self._sibling:
            self._sibling.use_timezone(zone)

    def keep(self, query: Sql) -> Sql:
        name = Sql(f"temp.dq_kept_{uuid4().hex[:8]}")
        with _as_check_errors():
            self._one_select(query)
            self._run(sql("CREATE TEMP TABLE {} AS {}", name, query).text)
        self._kept.append(name)
        return name

    def sibling(self) -> "DuckDB | None":
        if self._is_own and self._sibling is None:
            self._sibling = DuckDB(self._connection.cursor())
            self._sibling.use_timezone(self._zone)
            self._sibling.query_timeout = self.query_timeout
        return self._sibling

    def interrupt(self) -> None:
        self._connection.interrupt()

    def _run(self, statement: duckdb.Statement | str) -> list[Row]:
        """On another thread, because DuckDB would swallow the signal with which a run is cancelled."""
        running = self._thread.submit(lambda: self._connection.execute(statement).fetchall())
        try:
            return running.result(self.query_timeout)
        except futures.TimeoutError:
            raise QueryTimeoutError(f"the query was stopped after {self.query_timeout:g} seconds") from None
        finally:
            while not running.done():
                self.interrupt()
                futures.wait([running], timeout=0.01)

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


def when_unlocked(attempt: Callable[[], Opened], path: str, lock_wait: float) -> Opened:
    deadline = time.monotonic() + lock_wait
    while True:
        try:
            return attempt()
        except duckdb.Error as error:
            if not any(sign in str(error) for sign in ("Could not set lock", "used by another process")):
                raise DatabaseError(f"cannot open '{path}': {summary(error)}") from None
            if time.monotonic() >= deadline:
                message = f"'{path}' was still locked after {lock_wait:g} seconds: {summary(error)}"
                raise DatabaseError(message) from None
        time.sleep(random.uniform(0.05, 0.25))


@contextmanager
def _as_check_errors() -> Iterator[None]:
    try:
        yield
    except _ABOUT_THE_SQL as error:
        raise CheckError(summary(error), quotes_sql=True) from None
    except duckdb.Error as error:
        raise DataError(summary(error), type(error).__name__) from None


def summary(error: Exception) -> str:
    """The message on one line, without the excerpt of our query that follows it."""
    return " ".join(without_labels(str(error)).split("\n\n")[0].split("\nLINE ")[0].split())


def _data_type(type: Any) -> DataType:
    if type.id == "decimal":
        return DataType(str(type), Family.DECIMAL, **dict(type.children))
    if type.id == "enum":
        return DataType(str(type), Family.ENUM, labels=frozenset(dict(type.children)["values"]))
    return DataType(str(type), _FAMILIES.get(type.id, Family.OTHER), precision=39)
