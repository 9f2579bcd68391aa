"""The tables of a run, and their columns."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from dq_checks.engines import Engine, Location, Stored
from dq_checks.errors import CheckError
from dq_checks.measures import Rows
from dq_checks.partitions import Partition
from dq_checks.sensitivity import Sensitivity
from dq_checks.sql import (
    Column,
    Family,
)
from dq_checks.sql.fragments import Reading
from dq_checks.wording import suggestion

_QUOTED_NAME = re.compile(r'"((?:[^"]|"")+)"|`([^`]+)`')


@dataclass(frozen=True)
class Target:
    """Where an asset is stored, and what the config says about showing its rows."""

    location: Location
    key: Sequence[str] = ()
    sensitivity: Sensitivity = field(default_factory=Sensitivity)
    partition_by: Mapping[str, str] | None = None
    """For each dimension of the run's partitions, the SQL that gives a row's. None if it does not have those."""


class Catalog:
    """The tables of one run. Each is looked up once, however many checks use it."""

    def __init__(
        self,
        engine: Engine,
        target: Callable[[str], Target],
        references: Mapping[str, str],
        now: datetime,
        key_columns: Iterable[str] = (),
        marked: Iterable[tuple[str, Sensitivity]] = (),
    ) -> None:
        self.engine = engine
        self.now = now
        self.key_columns = set(key_columns)
        self.references = references
        self._target = target
        self._marked = list(marked)
        self._schemas: dict[str, Schema | CheckError] = {}

    def schema(self, asset: str) -> "Schema":
        if asset not in self._schemas:
            try:
                target = self._target(asset)
                self._schemas[asset] = Schema(self.engine, self.engine.find(target.location), target)
            except CheckError as error:
                self._schemas[asset] = error
        found = self._schemas[asset]
        if isinstance(found, CheckError):
            raise found.with_traceback(None)
        return found

    def exposes_marked_table(self, reading: Reading) -> bool:
        """A query may read a table with sensitive columns by its plain name, without `ref()`."""
        named = (marks for table, marks in self._marked if table.casefold() in reading.words)
        return "select" in reading.words and any(
            reading.reads_whole_rows or any(map(marks.covers, reading.words)) for marks in named
        )


class Schema:
    """The columns of one table."""

    def __init__(self, engine: Engine, stored: Stored, target: Target) -> None:
        self.stored = stored
        self.target = target
        self.columns = {
            name: Column(name, engine.dialect.identifier(name), type, target.sensitivity.covers(name, type))
            for name, type in stored.columns.items()
        }
        self._slices: dict[tuple[str, ...], Rows] = {}
        self._by_folded_name: dict[str, list[Column]] = {}
        for name, column in self.columns.items():
            self._by_folded_name.setdefault(name.casefold(), []).append(column)
        self.has_sensitive = any(column.sensitive for column in self.columns.values())
        self.has_zoned_times = any(type.family is Family.TIMESTAMPTZ for type in stored.columns.values())

    def slice_of(self, partitions: Sequence[Partition], make: Callable[[], Rows]) -> Rows:
        """Made once for all checks, since for a backfill it is long."""
        keys = tuple(partition.key for partition in partitions)
        if keys not in self._slices:
            self._slices[keys] = make()
        return self._slices[keys]

    def find(self, text: str) -> Column | None:
        for name in (text, unquoted(text)):
            alike = self._by_folded_name.get(name.casefold(), [])
            if name in self.columns or len(alike) == 1:
                return self.columns.get(name, alike[0])
        return None

    def require(self, text: str) -> Column:
        column = self.find(text)
        if column is None:
            name = unquoted(text)
            raise CheckError(f"{self.stored.location} has no column '{name}'{suggestion(name, self.columns)}")
        return column

    def exposes_sensitive(self, reading: Reading) -> bool:
        # In some engines a table's name, used as a value, is its whole row.
        if reading.reads_whole_rows or self.stored.location.table.casefold() in reading.words:
            return self.has_sensitive or self._names_sensitive(reading.words)
        return self._names_sensitive(reading.words)

    def _names_sensitive(self, words: Iterable[str]) -> bool:
        for word in words:
            columns = self._by_folded_name.get(word)
            if any(c.sensitive for c in columns) if columns else self.target.sensitivity.covers(word):
                return True
        return False


def unquoted(text: str) -> str:
    match = _QUOTED_NAME.fullmatch(text)
    return (match[2] or match[1].replace('""', '"')) if match else text
