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
from dq_checks.sql import Sql, sql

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
    if not isinstance(data, str | os.PathLike):
        connection.register(frame_name, data)
        kind, reader = "VIEW", Sql(frame_name)
    elif str(data).lower().endswith(_PARQUET):
        kind, reader = "VIEW", sql("read_parquet({})", dialect.string(str(data)))
    else:
        # Parsing is the cost of a CSV file, so it is done once, and types are guessed from every row.
        kind, reader = "TABLE", sql("read_csv({}, header = true, sample_size = -1)", dialect.string(str(data)))
    connection.execute(Sql(f"CREATE {kind} ", dialect.identifier(*location.parts), " AS SELECT * FROM ", reader).text)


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
