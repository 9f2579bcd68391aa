"""Writing to PostgreSQL."""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from psycopg.rows import tuple_row

from dq_checks.engines.base import Location, Row
from dq_checks.engines.postgres import Connection, open_connection, summary
from dq_checks.engines.postgres_dialect import PostgresDialect
from dq_checks.engines.writing import Writer
from dq_checks.errors import DataError
from dq_checks.sql import Sql, sql


class PostgresWriter(Writer):
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.dialect = PostgresDialect(connection.info.server_version // 10_000)

    @classmethod
    @contextmanager
    def open(cls, database: str | Connection) -> Iterator["PostgresWriter"]:
        if isinstance(database, str):
            with open_connection(database) as connection:
                yield cls(connection)
        else:
            yield cls(database)

    @contextmanager
    def transaction(self, lock: str) -> Iterator[None]:
        try:
            with self._connection.transaction():
                self._connection.execute("SET LOCAL standard_conforming_strings = on")
                self._connection.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [lock])
                yield
        except psycopg.Error as error:
            raise DataError(summary(error), type(error).__name__) from None

    def execute(self, statement: Sql) -> list[Row]:
        with psycopg.Cursor(self._connection, row_factory=tuple_row) as cursor:
            with self._connection.pipeline():  # the protocol that takes only a single statement
                cursor.execute(self.dialect.finished(statement).text.encode(self._connection.info.encoding))
            return cursor.fetchall() if cursor.description else []

    def comment(self, location: Location) -> str | None:
        name = self.dialect.string(self.dialect.identifier(*location.parts).text)
        template = "SELECT CASE WHEN relkind = 'r' THEN obj_description(oid, 'pg_class') END FROM pg_class "
        template += "WHERE oid = to_regclass({})"
        found = self.execute(sql(template, name))
        return (found[0][0] or "") if found else None

    def columns(self, table: Sql) -> dict[str, str]:
        template = (
            "SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute "
            "WHERE attrelid = to_regclass({}) AND attnum > 0 AND NOT attisdropped ORDER BY attnum"
        )
        return dict(self.execute(sql(template, self.dialect.string(table.text))))

    def stage(self, name: Sql, query: Sql) -> None:
        self.execute(sql("CREATE TEMPORARY TABLE {} AS {} WITH NO DATA", name, query))
        with self._connection.transaction():  # read-only until this savepoint ends, but for temporary tables
            self.execute(Sql("SET LOCAL transaction_read_only = on"))
            self.execute(sql("INSERT INTO {} {}", name, query))
