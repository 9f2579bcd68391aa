"""Writing, which is a separate interface that checks never get."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import duckdb

from dq_checks.engines.base import Location, Row
from dq_checks.engines.duckdb import Connection, summary, when_unlocked
from dq_checks.errors import DataError
from dq_checks.sql import Dialect, Sql, sql


class Writer(ABC):
    dialect: Dialect

    @abstractmethod
    def transaction(self, lock: str) -> AbstractContextManager[None]:
        """All or nothing. Two with the same `lock` never overlap. An error of the engine becomes a DataError."""

    @abstractmethod
    def execute(self, statement: Sql) -> list[Row]:
        """Runs one statement."""

    @abstractmethod
    def comment(self, location: Location) -> str | None:
        """The comment on a table: empty if it has none or is no table, and None if nothing has that name."""

    @abstractmethod
    def columns(self, table: Sql) -> dict[str, str]:
        """Their names, with their types as the engine spells them."""

    def stage(self, name: Sql, query: Sql) -> None:
        """Holds the result of a query, which may have a user's SQL in it, in a temporary table."""
        self.execute(sql("CREATE TEMPORARY TABLE {} AS {}", name, query))


class DuckDBWriter(Writer):
    dialect = Dialect()

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    @classmethod
    @contextmanager
    def open(cls, path: str, settings: Mapping[str, Any], lock_wait: float) -> Iterator["DuckDBWriter"]:
        config = {"custom_user_agent": "dagster", **settings}
        with when_unlocked(lambda: duckdb.connect(path, config=config), path, lock_wait) as connection:
            yield cls(connection)

    @contextmanager
    def transaction(self, lock: str) -> Iterator[None]:
        self._connection.begin()
        try:
            yield
        except BaseException as error:
            self._connection.rollback()
            if isinstance(error, duckdb.Error):
                raise DataError(summary(error), type(error).__name__) from None
            raise
        self._connection.commit()

    def execute(self, statement: Sql) -> list[Row]:
        (only,) = self._connection.extract_statements(statement.text)
        return self._connection.execute(only).fetchall()

    def comment(self, location: Location) -> str | None:
        found = self._connection.execute(
            "SELECT CASE WHEN table_type = 'BASE TABLE' THEN table_comment END FROM information_schema.tables "
            "WHERE lower(table_name) = lower(?) AND lower(table_schema) = lower(coalesce(?, current_schema())) "
            "AND table_catalog = coalesce(?, current_database())",
            [location.table, location.schema, location.database],
        ).fetchall()
        return (found[0][0] or "") if found else None

    def columns(self, table: Sql) -> dict[str, str]:
        return {row[0]: row[1] for row in self.execute(sql("DESCRIBE {}", table))}
