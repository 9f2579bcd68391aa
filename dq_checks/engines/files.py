"""Data files and DataFrames as tables, read by DuckDB itself."""

import glob
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

from dq_checks.engines.base import Location, Stored
from dq_checks.engines.csv_files import load_csv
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
        connection.execute(f"SET GLOBAL pandas_analyze_sample = {2**40}")  # or a rare decimal would be rounded
        spellings = {}
        for position, (key, data) in enumerate(tables.items()):
            try:
                spellings[Location.of_key(key)] = _add(connection, Location.of_key(key), data, f"dq_frame_{position}")
            except (duckdb.Error, TypeError) as error:
                what = f"'{data}'" if isinstance(data, str | os.PathLike) else f"the data of {key}"
                raise DatabaseError(f"cannot read {what}: {summary(error)}") from None
        yield _Files(connection, all(isinstance(data, str | os.PathLike) for data in tables.values()), spellings)


class _Files(DuckDB):
    def __init__(self, connection: Connection, is_own: bool, spellings: Mapping[Location, Mapping[str, str]]) -> None:
        super().__init__(connection, is_own)
        self._spellings = spellings

    def find(self, location: Location) -> Stored:
        """A check on the text of a date must see it as the file has it."""
        stored = super().find(location)
        own = next((own for place, own in self._spellings.items() if own and place.may_be(location)), {})
        return replace(stored, columns={n: replace(t, spelling=own.get(n, "")) for n, t in stored.columns.items()})


def _add(connection: Connection, location: Location, data: Any, frame_name: str) -> Mapping[str, str]:
    """Returns the spellings of times that are not ISO's."""
    dialect = DuckDB.dialect
    if location.schema:
        connection.execute(sql("CREATE SCHEMA IF NOT EXISTS {}", dialect.identifier(location.schema)).text)
    name = dialect.identifier(*location.parts)
    if not isinstance(data, str | os.PathLike):
        connection.register(frame_name, data)
        source = Sql(frame_name)
    elif str(data).lower().endswith(_PARQUET):
        source = sql("read_parquet({})", _path_arguments(data))
    else:
        return load_csv(connection, name, Path(data), _path_arguments(data))
    connection.execute(sql("CREATE VIEW {} AS FROM {}", name, source).text)
    return {}


def _path_arguments(path: str | os.PathLike[str]) -> Sql:
    """A file's path is no pattern, and its folders are no columns."""
    if not Path(path).is_file():
        return DuckDB.dialect.string(str(path))
    return sql("{}, hive_partitioning = false", DuckDB.dialect.string(glob.escape(str(path))))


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
