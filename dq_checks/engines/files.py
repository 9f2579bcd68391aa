"""Data files and DataFrames as tables, read by DuckDB itself."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

from dq_checks.engines.base import Location
from dq_checks.engines.duckdb import Connection, DuckDB, summary
from dq_checks.errors import DatabaseError
from dq_checks.sql import Sql, joined, sql

_PARQUET = (".parquet", ".pq")
_CSV = (".csv", ".tsv", ".csv.gz", ".tsv.gz")


def is_data(source: Any) -> bool:
    if isinstance(source, str | os.PathLike):
        return os.path.isdir(source) or _name_of(Path(source)) is not None  # noqa: PTH112
    return isinstance(source, Mapping)


@contextmanager
def open_data(source: Mapping[str, Any] | str | os.PathLike[str]) -> Iterator[DuckDB]:
    """A file is the asset of its name, and the files of a folder are the assets of their paths."""
    tables = source if isinstance(source, Mapping) else _files_in(Path(source))
    with TemporaryDirectory() as spill, duckdb.connect(config={"temp_directory": spill}) as connection:
        connection.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
        for position, (key, data) in enumerate(tables.items()):
            try:
                _add(connection, Location.of_key(key), data, f"dq_frame_{position}")
            except duckdb.Error as error:
                what = f"'{data}'" if isinstance(data, str | os.PathLike) else f"the data of {key}"
                raise DatabaseError(f"cannot read {what}: {summary(error)}") from None
        yield DuckDB(connection, is_own=all(isinstance(data, str | os.PathLike) for data in tables.values()))


def _add(connection: Connection, location: Location, data: Any, frame_name: str) -> None:
    dialect = DuckDB.dialect
    if location.schema:
        connection.execute(sql("CREATE SCHEMA IF NOT EXISTS {}", dialect.identifier(location.schema)).text)
    name = dialect.identifier(*location.parts)
    if not isinstance(data, str | os.PathLike):
        connection.register(frame_name, data)
        connection.execute(sql("CREATE VIEW {} AS FROM {}", name, Sql(frame_name)).text)
    elif str(data).lower().endswith(_PARQUET):
        connection.execute(sql("CREATE VIEW {} AS FROM read_parquet({})", name, dialect.string(str(data))).text)
    else:
        _load_csv(connection, name, str(data))


def _load_csv(connection: Connection, name: Sql, file: str) -> None:
    """Parsed once, with types that fit every row. A guess of DuckDB's that could change a verdict is refused."""
    if Path(file).is_file() and not Path(file).stat().st_size:
        raise DatabaseError(f"{file}: the file is empty")
    sniffed = "SELECT SkipRows, coalesce(DateFormat, TimestampFormat), Columns FROM sniff_csv(?)"
    ((skipped, date_format, sniffed_columns),) = connection.execute(sniffed, [file]).fetchall()
    first = sniffed_columns[0]["name"]
    if skipped:
        raise DatabaseError(f"{file}:1: the first line must be the header, but has other fields than the lines below")
    if len(sniffed_columns) == 1 and any(mark in first for mark in ",;\t`"):
        raise DatabaseError(f"{file}:1: the lines do not all have the same number of fields")
    connection.execute(
        f"CREATE TABLE {name.text} AS FROM read_csv(?, header = true, skip = 0, sample_size = -1)", [file]
    )
    if date_format and not date_format.startswith("%Y"):
        dates = [
            DuckDB.dialect.identifier(c["name"]) for c in sniffed_columns if c["type"].startswith(("DATE", "TIMESTAMP"))
        ]
        latest_days = joined(sql("max(day(TRY_CAST({} AS DATE)))", column) for column in dates)
        if (
            dates
            and (connection.execute(sql("SELECT greatest({}) FROM {}", latest_days, name).text).fetchall()[0][0] or 0)
            <= 12
        ):
            raise DatabaseError(
                f"{file}: the dates in {dates[0].text} could have the day or the month first; write YYYY-MM-DD"
            )


def _name_of(file: Path) -> str | None:
    suffix = next((suffix for suffix in (*_PARQUET, *_CSV) if file.name.lower().endswith(suffix)), None)
    return file.name[: -len(suffix)] if suffix else None


def _files_in(path: Path) -> dict[str, Path]:
    if not path.is_dir():
        return {str(_name_of(path)): path}
    found: dict[str, Path] = {}
    for file in sorted([*path.glob("*"), *path.glob("*/*")]):
        if (name := _name_of(file)) and not name.startswith("."):
            key = "/".join([*file.relative_to(path).parts[:-1], name])
            if found.setdefault(key, file) != file:
                raise DatabaseError(f"'{found[key]}' and '{file}' would both be the asset {key}")
    if not found:
        raise DatabaseError(f"there is no Parquet or CSV file in '{path}'")
    return found
