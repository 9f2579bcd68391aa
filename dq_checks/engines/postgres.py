"""PostgreSQL, through psycopg 3. A run is one read-only transaction, so all its checks see one snapshot."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from decimal import Decimal
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus
from psycopg.rows import tuple_row

from dq_checks.engines.base import Engine, Location, Row, Stored, Strategy
from dq_checks.engines.postgres_dialect import PostgresDialect
from dq_checks.errors import CheckError, DatabaseError, DataError, QueryTimeoutError
from dq_checks.sql import DataType, Family, Sql, TableName, sql

Connection = psycopg.Connection[Any]

_SETTINGS = {
    "standard_conforming_strings": "on",
    "extra_float_digits": "3",
    "DateStyle": "ISO",
    "jit": "off",  # compiling hundreds of expressions takes longer than it saves
    "synchronize_seqscans": "off",  # a scan that joined another half-way would not see keys ascend
}
_LEAST_WORK_MEM_KB = 65_536
_FAMILIES = {
    **dict.fromkeys(["smallint", "integer", "bigint"], Family.INTEGER),
    **dict.fromkeys(["real", "double precision"], Family.FLOAT),
    **dict.fromkeys(["text", "character varying", "character", "bpchar", "name"], Family.TEXT),
    "numeric": Family.DECIMAL,
    "boolean": Family.BOOLEAN,
    "date": Family.DATE,
    "timestamp without time zone": Family.TIMESTAMP,
    "timestamp with time zone": Family.TIMESTAMPTZ,
}
_TYPES = """
    SELECT format_type({0}, {1}), ARRAY(SELECT CAST(enumlabel AS text) FROM pg_enum WHERE enumtypid = {0}), ARRAY(
        SELECT CAST(attname AS text) FROM pg_attribute JOIN pg_type t ON attrelid = typrelid
        WHERE {0} IN (t.oid, typarray) AND attnum > 0
    )
"""
_TABLES = """
    SELECT relname, nspname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
    WHERE relkind IN ('r', 'p', 'm', 'v', 'f') AND NOT relispartition
    AND nspname NOT IN ('pg_catalog', 'information_schema') ORDER BY 2, 1
"""


@contextmanager
def connect(database: str | Connection) -> Iterator["Postgres"]:
    """From a URL, or on the caller's own connection, which is left as it was."""
    connection = open_connection(database) if isinstance(database, str) else database
    try:
        is_idle = connection.info.transaction_status is TransactionStatus.IDLE
        with connection.transaction(force_rollback=True) if not connection.closed else nullcontext():
            yield Postgres(connection, is_idle)
    except psycopg.Error as error:
        if not connection.broken:  # then every check has reported it already
            raise DatabaseError(f"cannot use the connection: {summary(error)}") from None
    finally:
        if connection is not database:
            connection.close()


def open_connection(url: str) -> Connection:
    url = re.sub(r"^(\w+)\+\w+://", r"\1://", url)  # SQLAlchemy's way to name a driver
    try:
        settings = conninfo_to_dict(url)
    except psycopg.Error:
        settings = {}
    # The parts of a URL that was misread could be pieces of its password, so no message may quote them.
    port = str(settings.get("port") or "0").replace(",", "")
    if not settings or not port.isdigit() or any("@" in str(settings.get(part)) for part in ("host", "dbname")):
        raise DatabaseError("the PostgreSQL URL cannot be read; write special characters in a password as %XX")
    try:
        defaults = {"connect_timeout": 20, "application_name": "dq_checks", "keepalives_idle": 60}
        return psycopg.connect(url, prepare_threshold=None, **{k: v for k, v in defaults.items() if k not in settings})  # type: ignore[arg-type]
    except psycopg.Error as error:
        raise DatabaseError(f"cannot connect to PostgreSQL: {summary(error)}") from None


class Postgres(Engine):
    strategies = frozenset(
        {
            Strategy.SHARED_SCAN,
            Strategy.VALUE_GROUPS,
            Strategy.JOINT_GROUPS,
            Strategy.ANTI_JOINS,
            Strategy.ASCENDING_KEYS,
            Strategy.KEY_NUMBERS,
        }
    )
    query_timeout = 3600.0

    def __init__(self, connection: Connection, starts_transaction: bool) -> None:
        self._connection = connection
        self._types: dict[tuple[int, int], DataType] = {}
        self.dialect = PostgresDialect(connection.info.server_version // 10_000)
        isolation = "ISOLATION LEVEL REPEATABLE READ " if starts_transaction else ""
        connection.execute(f"SET TRANSACTION {isolation}READ ONLY".encode())
        connection.execute("; ".join(f"SET LOCAL {name} = '{value}'" for name, value in _SETTINGS.items()).encode())
        # With less, a lookup in another table that does not fit is repeated for every row.
        work_mem = f"greatest(CAST(setting AS bigint), {_LEAST_WORK_MEM_KB})"
        connection.execute(
            f"SELECT set_config(name, CAST({work_mem} AS text), true) FROM pg_settings WHERE name = 'work_mem'".encode()
        )

    def find(self, location: Location) -> Stored:
        """Names are matched without case if need be, since PostgreSQL folds those that were created unquoted."""
        table, schema = (self.dialect.string(name or "") for name in (location.table, location.schema))
        found = self.fetch(
            sql(
                "SELECT nspname, relname, relkind FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace "
                "WHERE relkind IN ('r', 'p', 'm', 'v', 'f') AND lower(relname) = lower({0}) "
                "AND CASE WHEN {1} = '' THEN pg_table_is_visible(c.oid) ELSE lower(nspname) = lower({1}) END "
                "ORDER BY relname <> {0}, nspname <> {1}",
                table,
                schema,
            )
        )
        if location.database not in (None, self._connection.info.dbname):
            raise CheckError(f"{location} is in another database than this connection's")
        if not found:
            raise self.missing(location) or CheckError(f"cannot read {location}")
        name = self.dialect.identifier(*found[0][:2])
        columns = self.describe(sql("SELECT * FROM {}", name))
        cost = "computed" if found[0][2] in "vf" else "stored"
        return Stored(location, TableName(name, self.dialect.identifier(found[0][1]), cost, list(columns)), columns)  # type: ignore[arg-type]

    def tables(self) -> list[Location]:
        return [Location(*row) for row in self.fetch(Sql(_TABLES))]

    def default_schema(self) -> str:
        return str(self.fetch(Sql("SELECT current_schema()"))[0][0])

    def describe(self, query: Sql) -> dict[str, DataType]:
        with self._statement() as cursor:
            # Only parsed, so that it needs no grant on the columns that no check reads.
            text = self.dialect.finished(query).text.encode(self._connection.info.encoding)
            result = self._connection.pgconn.prepare(b"", text)
            result = result if result.error_message else self._connection.pgconn.describe_prepared(b"")
            if result.error_message:
                raise psycopg.errors.error_from_result(result, self._connection.info.encoding)
            columns = {
                (result.fname(n) or b"").decode(): (result.ftype(n), result.fmod(n)) for n in range(result.nfields)
            }
            for wanted in set(columns.values()) - self._types.keys():
                self._types[wanted] = _data_type(*cursor.execute(_TYPES.format(*wanted).encode()).fetchall()[0])
        return {name: self._types[type] for name, type in columns.items()}

    def fetch(self, query: Sql) -> list[Row]:
        with self._statement() as cursor:
            # Streaming uses the protocol that takes only a single statement.
            rows = cursor.stream(self.dialect.finished(query).text.encode(self._connection.info.encoding))
            return [tuple(map(_whole_as_int, row)) for row in rows]

    def use_timezone(self, zone: str) -> None:
        with suppress(psycopg.OperationalError):  # a lost connection is reported by each check
            self._connection.execute(
                sql("SELECT set_config('TimeZone', {}, true)", self.dialect.string(zone)).text.encode()
            )

    @contextmanager
    def _statement(self) -> Iterator[psycopg.Cursor[Row]]:
        """Within a savepoint that is always rolled back: an error, or a changed setting, ends with the statement."""
        try:
            with (
                self._connection.transaction(force_rollback=True),
                psycopg.Cursor(self._connection, row_factory=tuple_row) as cursor,
            ):
                cursor.execute(
                    f"SET LOCAL statement_timeout = {max(round((self.query_timeout or 0) * 1000), 1)}".encode()
                )
                yield cursor
        except psycopg.errors.QueryCanceled:
            raise QueryTimeoutError(
                f"the query was stopped after {self.query_timeout:g} seconds, or cancelled"
            ) from None
        except psycopg.Error as error:
            if self._connection.closed:
                raise CheckError("the connection to PostgreSQL was lost") from None
            if (error.sqlstate or "").startswith(("42", "25")):  # about the SQL, or a missing grant
                raise CheckError(summary(error), quotes_sql=True) from None
            raise DataError(summary(error), type(error).__name__) from None


def summary(error: psycopg.Error) -> str:
    return " ".join((error.diag.message_primary or str(error)).split())


def _whole_as_int(value: Any) -> Any:
    """A sum of integers comes as a numeric."""
    return int(value) if isinstance(value, Decimal) and value.as_tuple().exponent == 0 else value


def _data_type(name: str, labels: list[str], fields: list[str]) -> DataType:
    family = Family.ENUM if labels else _FAMILIES.get(re.sub(r"\(.*\)", "", name), Family.OTHER)
    if family is not Family.DECIMAL:
        return DataType(name, family, labels=frozenset(labels), fields=tuple(fields))
    precision, scale = map(int, re.findall(r"-?\d+", name) or (200, 40))
    return DataType(name, family, precision, max(scale, 0), holds_nan=True)
