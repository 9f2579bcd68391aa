"""What the rest of the package needs from a database."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dq_checks.errors import MissingTableError
from dq_checks.sql import DataType, Dialect, Sql
from dq_checks.wording import suggestion

Row = tuple[Any, ...]


@dataclass(frozen=True)
class Location:
    """Where a table is. What is left out is the connection's default."""

    table: str
    schema: str | None = None
    database: str | None = None

    @classmethod
    def of_key(cls, asset: str, default_schema: str | None = None) -> "Location":
        """The key `a/b` is the table `b` in the schema `a`."""
        *prefix, table = asset.split("/")
        return cls(table, prefix[-1] if prefix else default_schema)

    @property
    def parts(self) -> list[str]:
        return [part for part in (self.database, self.schema, self.table) if part]

    def __str__(self) -> str:
        return ".".join(self.parts)


@dataclass(frozen=True)
class Stored:
    """A table or a view, as the catalog describes it."""

    location: Location
    name: Sql
    columns: Mapping[str, DataType]
    is_table: bool
    """False for a view or a file, whose rows are worked out anew by each query."""


class Engine(ABC):
    """A connection that only reads. A query that fails raises CheckError and leaves it usable."""

    dialect: Dialect

    @abstractmethod
    def find(self, location: Location) -> Stored:
        """Raises MissingTableError, with the nearest name, if there is no such table."""

    @abstractmethod
    def tables(self) -> list[Location]:
        """Every table and view, with its schema."""

    @abstractmethod
    def default_schema(self) -> str:
        """Where a table without a schema is looked for."""

    def missing(self, location: Location) -> MissingTableError | None:
        """The error for a table that cannot be read, unless the catalog does list it."""
        wanted, default = ".".join(location.parts[-2:]), self.default_schema()
        tables = self.tables()
        known = [*map(str, tables), *(table.table for table in tables if table.schema == default)]
        if wanted.casefold() in map(str.casefold, known):
            return None
        return MissingTableError(f"there is no table '{wanted}'{suggestion(wanted, known)}")

    @abstractmethod
    def describe(self, query: Sql) -> dict[str, DataType]:
        """The columns that a query would return, without running it."""

    @abstractmethod
    def fetch(self, query: Sql) -> list[Row]:
        """Runs one SELECT."""

    @abstractmethod
    def use_timezone(self, zone: str) -> None:
        """Sets the zone in which later queries read times that have none."""
