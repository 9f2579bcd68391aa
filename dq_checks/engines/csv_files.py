"""A CSV file as a table. A guess of DuckDB's that could change a verdict is ruled out or refused."""

import re
from pathlib import Path

import duckdb

from dq_checks.engines.duckdb import Connection, DuckDB
from dq_checks.errors import DatabaseError
from dq_checks.sql import Sql, joined, sql

_OPTIONS = Sql("""header = true, comment = '', quote = '"'""")
_SNIFFING = (
    "SELECT SkipRows, Delimiter, replace(Escape, '(empty)', ''), DateFormat, TimestampFormat, Columns "
    "FROM sniff_csv({}, {}, sample_size = -1)"
)
_FAULTY_LINE = re.compile(r"CSV Error on Line: (\d+)")
_WITHOUT_VALUES = re.compile(
    r'^(Error when converting column "[^"]*"|Expected Number of Columns: \d+ Found: \d+|Invalid unicode.*encoded'
    r"|Value with unterminated quote)",
    re.MULTILINE,
)


def load_csv(connection: Connection, name: Sql, file: Path, path: Sql) -> dict[str, str]:
    """With types that fit every row. Returns the format of each column whose times are not written as ISO's."""
    if file.is_file() and not file.stat().st_size:
        raise DatabaseError(f"{file}: the file is empty")
    try:
        return _load(connection, name, file, path)
    except duckdb.Error as error:
        line, cause = _FAULTY_LINE.search(str(error)), _WITHOUT_VALUES.search(str(error))
        if not line:
            raise
        raise DatabaseError(f"{file}:{line[1]}: {cause[1] if cause else 'the line cannot be read'}") from None


def _load(connection: Connection, name: Sql, file: Path, path: Sql) -> dict[str, str]:
    query = sql(_SNIFFING, path, _OPTIONS)
    ((skipped, delimiter, escape, date_format, time_format, columns),) = connection.execute(query.text).fetchall()
    types = {column["name"]: column["type"] for column in columns}
    if skipped:
        raise DatabaseError(f"{file}:1: the first line must be the header, but has other fields than the lines below")
    if len(types) == 1 and any(mark in next(iter(types)) for mark in ",;\t`"):
        raise DatabaseError(f"{file}:1: the lines do not all have the same number of fields")
    # With all that was found, so that the whole file is not sniffed again.
    found = {"delim": delimiter, "escape": escape, "dateformat": date_format, "timestampformat": time_format}
    string = DuckDB.dialect.string
    settings = [Sql(f"{option} = ", string(value)) for option, value in found.items() if value is not None]
    settings.append(sql("types = [{}]", joined(string(type.replace("BOOLEAN", "VARCHAR")) for type in types.values())))
    reading = sql("read_csv({}, {}, skip = 0, {})", path, _OPTIONS, joined(settings))
    connection.execute(sql("CREATE TABLE {} AS FROM {}", name, reading).text)
    for column in (column for column, type in types.items() if type == "BOOLEAN"):
        _make_boolean(connection, name, DuckDB.dialect.identifier(column))
    spellings: dict[str, str] = {}
    for sort, spelling in (("DATE", date_format), ("TIMESTAMP", time_format)):
        own = [column for column, type in types.items() if type == sort]
        if own and spelling and not spelling.startswith("%Y-%m-%d"):
            _refuse_ambiguous(connection, name, file, own, spelling)
            spellings |= dict.fromkeys(own, spelling)
    return spellings


def _make_boolean(connection: Connection, table: Sql, column: Sql) -> None:
    """Only of true and false: NO may be Norway, and F a grade."""
    others = sql("SELECT 1 FROM {} WHERE lower({}) NOT IN ('true', 'false') LIMIT 1", table, column)
    if not connection.execute(others.text).fetchall():
        connection.execute(sql("ALTER TABLE {} ALTER {} TYPE BOOLEAN", table, column).text)


def _refuse_ambiguous(connection: Connection, table: Sql, file: Path, columns: list[str], spelling: str) -> None:
    names = [DuckDB.dialect.identifier(column) for column in columns]
    query = sql("SELECT greatest({}) > 12 FROM {}", joined(sql("max(day({}))", name) for name in names), table)
    if "%y" in spelling or not (spelling.startswith("%Y") or connection.execute(query.text).fetchall()[0][0]):
        choice = "the year first or last" if "%y" in spelling else "the day or the month first"
        raise DatabaseError(f"{file}: the dates in {names[0].text} could have {choice}; write YYYY-MM-DD")
