"""Spark, through the caller's SparkSession. All work is done by its executors."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, tzinfo
from decimal import Decimal
from typing import Any
from uuid import uuid4
from zoneinfo import ZoneInfo

from py4j.protocol import Py4JError, Py4JJavaError
from pyspark.errors import AnalysisException, PySparkException
from pyspark.sql import DataFrame, SparkSession, types

from dq_checks.engines.base import Engine, Location, Row, Stored, Strategy
from dq_checks.engines.spark_dialect import SparkDialect
from dq_checks.errors import CheckError, DatabaseError, DataError, MissingTableError, QueryTimeoutError
from dq_checks.sql import DataType, Family, Sql, TableName, sql

_ZONE = "spark.sql.session.timeZone"
_SETTINGS = {
    _ZONE: "UTC",
    "spark.sql.ansi.enabled": "true",  # or an overflow would wrap around, and a bad cast would be NULL
    "spark.sql.ansi.doubleQuotedIdentifiers": "false",  # as sqlglot reads users' SQL
    "spark.sql.parser.escapedStringLiterals": "false",
    "spark.sql.variable.substitute": "false",
    "spark.sql.variant.allowDuplicateKeys": "true",  # JSON allows them
}
_FAMILIES = {
    **dict.fromkeys(["tinyint", "smallint", "int", "bigint"], Family.INTEGER),
    **dict.fromkeys(["float", "double"], Family.FLOAT),
    **dict.fromkeys(["string", "varchar", "char"], Family.TEXT),
    "boolean": Family.BOOLEAN,
    "date": Family.DATE,
    "timestamp_ntz": Family.TIMESTAMP,
    "timestamp": Family.TIMESTAMPTZ,
}
_ERRORS = (PySparkException, Py4JError, ConnectionError)


@contextmanager
def connect(session: SparkSession) -> Iterator["Spark"]:
    """The session is left with the settings that it had."""
    if type(session).__module__.startswith("pyspark.sql.connect"):
        raise DatabaseError("Spark Connect is not supported; give a classic SparkSession")
    if not isinstance(session, SparkSession):
        raise DatabaseError(f"checks on Spark need a SparkSession, not a {type(session).__name__}; make a view of it")
    try:
        before = {name: session.conf.get(name, None) for name in _SETTINGS}
    except _ERRORS as error:
        raise DatabaseError(f"cannot use the SparkSession: {_summary(error)}") from None
    try:
        for name, value in _SETTINGS.items():
            session.conf.set(name, value)
        yield Spark(session)
    finally:
        with suppress(*_ERRORS):  # a lost session has been reported by each check
            for name, previous in before.items():
                if previous is None:
                    session.conf.unset(name)
                else:
                    session.conf.set(name, previous)


class Spark(Engine):
    dialect = SparkDialect()
    strategies = frozenset({Strategy.SHARED_SCAN, Strategy.VALUE_GROUPS, Strategy.JOINT_GROUPS, Strategy.KEY_WORDS})

    def __init__(self, session: SparkSession, zone: tzinfo = UTC) -> None:
        self._session = session
        self._context = session.sparkContext  # a session's own tags cannot be reached from another thread
        self._zone = zone
        self._tag = f"dq_checks_{uuid4().hex}"

    def find(self, location: Location) -> Stored:
        """A schema that names a format, as in parquet."/some/path", makes the table a path."""
        name = self.dialect.identifier(*location.parts)
        try:
            columns = self.describe(sql("SELECT * FROM {}", name))
        except CheckError as error:
            if "[PATH_NOT_FOUND]" in str(error):
                raise MissingTableError(f"there are no files at '{location.table}'") from None
            is_missing = "[TABLE_OR_VIEW_NOT_FOUND]" in str(error)
            raise (is_missing and self.missing(location)) or error from None
        alias = self.dialect.identifier(location.table)
        return Stored(location, TableName(name, alias, "streamed", list(columns)), columns)

    def tables(self) -> list[Location]:
        """Temporary views count as being in the default schema."""
        default = self.default_schema()
        with self._statement():
            schemas = [row[0] for row in self._session.sql("SHOW NAMESPACES").collect()]
            rows = [row for s in schemas for row in self._session.sql(f"SHOW TABLES IN {self._quoted(s)}").collect()]
        return sorted({Location(table, schema or default) for schema, table, *_ in rows}, key=str)

    def default_schema(self) -> str:
        with self._statement():
            return self._session.catalog.currentDatabase()

    def describe(self, query: Sql) -> dict[str, DataType]:
        with self._statement():
            return {field.name: _data_type(field) for field in self._frame(query).schema}

    def fetch(self, query: Sql) -> list[Row]:
        with self._statement():
            frame = self._frame(query)
            rows, kinds = frame.collect(), [field.dataType for field in frame.schema]
            return [tuple(map(self._plain, row, kinds)) for row in rows]

    def use_timezone(self, zone: str) -> None:
        self._zone = ZoneInfo(zone)
        with suppress(*_ERRORS):  # a lost session is reported by each check
            self._session.conf.set(_ZONE, zone)

    def sibling(self) -> "Spark":
        """One session runs jobs from several threads."""
        sibling = Spark(self._session, self._zone)
        sibling.query_timeout = self.query_timeout
        return sibling

    def interrupt(self) -> None:
        with suppress(*_ERRORS):
            self._context.cancelJobsWithTag(self._tag)

    def _quoted(self, listed: str) -> str:
        """Spark lists a schema in quotes only if it needs them."""
        return listed if listed.startswith("`") else self.dialect.identifier(listed).text

    def _frame(self, query: Sql) -> DataFrame:
        # Spark runs a command as soon as it is parsed, but no command starts with a bracket.
        return self._session.sql(f"({self.dialect.finished(query).text}\n)")

    def _plain(self, value: Any, kind: types.DataType) -> Any:
        if value is None:
            return None
        if isinstance(kind, types.TimestampType) and isinstance(value, datetime):
            return value.astimezone(self._zone)  # it comes as the local time of this machine
        if isinstance(kind, types.ArrayType):
            return [self._plain(item, kind.elementType) for item in value]
        if isinstance(kind, types.MapType):
            return {key: self._plain(item, kind.valueType) for key, item in value.items()}
        if isinstance(kind, types.StructType):
            return {field.name: self._plain(item, field.dataType) for field, item in zip(kind, value, strict=True)}
        if isinstance(value, Decimal):  # a sum of integers comes as one
            return int(value) if value.as_tuple().exponent == 0 else value
        return bytes(value) if isinstance(value, bytearray) else value

    @contextmanager
    def _statement(self) -> Iterator[None]:
        """Tags the jobs that it starts, so that stopping them spares the session's other work."""
        done, is_late = threading.Event(), threading.Event()

        def watch() -> None:
            # Again and again, since a query that is still being planned has no job to stop.
            while not done.wait(0.2 if is_late.is_set() else self.query_timeout):
                is_late.set()
                self.interrupt()

        watcher = threading.Thread(target=watch, daemon=True)
        try:
            self._context.addJobTag(self._tag)
            if self.query_timeout:
                watcher.start()
            yield
        except _ERRORS as error:
            if is_late.is_set():
                raise QueryTimeoutError(f"the query was stopped after {self.query_timeout:g} seconds") from None
            raise _translated(error) from None
        except (ValueError, OverflowError) as error:  # a date that Python cannot hold
            raise DataError(str(error), type(error).__name__) from None
        except BaseException:  # a cancelled run
            self.interrupt()
            raise
        finally:
            done.set()
            if watcher.is_alive():
                watcher.join()  # or it could stop the next query
            with suppress(*_ERRORS):
                self._context.removeJobTag(self._tag)


def _translated(error: Exception) -> CheckError:
    if isinstance(error, AnalysisException):
        return CheckError(_summary(error), quotes_sql=True)
    if not isinstance(error, PySparkException | Py4JJavaError):
        return CheckError("the connection to Spark was lost")
    summary = _summary(error)
    condition = re.match(r"\[([A-Z_.]+)\]", summary)
    return DataError(summary, condition[1] if condition else type(error).__name__)


def _summary(error: Exception) -> str:
    """Without the plan, the query and the stack that Spark adds."""
    text = error.java_exception.getMessage() if isinstance(error, Py4JJavaError) else str(error)
    return re.split(r"\s*SQLSTATE|\n", (text or type(error).__name__).strip())[0]


def _data_type(field: types.StructField) -> DataType:
    kind, declared = field.dataType, field.metadata.get("__CHAR_VARCHAR_TYPE_STRING", "")
    name = declared if declared.startswith("char(") else kind.simpleString()
    if isinstance(kind, types.DecimalType):
        return DataType(name, Family.DECIMAL, kind.precision, kind.scale)
    return DataType(name, _FAMILIES.get(re.split(r"[( ]", name)[0], Family.OTHER))
