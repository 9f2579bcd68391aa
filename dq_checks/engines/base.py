"""What the rest of the package needs from a database."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import astuple, dataclass
from enum import StrEnum
from typing import Any

from dq_checks.errors import MissingTableError
from dq_checks.sql import DataType, Dialect, Sql, TableName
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

    def may_be(self, other: "Location") -> bool:
        """They agree in all the parts that both have."""
        pairs = zip(astuple(self), astuple(other), strict=True)
        return all(ours.casefold() == theirs.casefold() for ours, theirs in pairs if ours and theirs)

    def __str__(self) -> str:
        return ".".join(self.parts)


@dataclass(frozen=True)
class Stored:
    """A table or a view, as the catalog describes it."""

    location: Location
    name: TableName
    columns: Mapping[str, DataType]


class Strategy(StrEnum):
    """The ways in which a planner may improve on one query for each measure."""

    SHARED_SCAN = "shared scan"
    OWN_FILTERS = "own filters"
    VALUE_GROUPS = "value groups"
    JOINT_GROUPS = "joint groups"
    ANTI_JOINS = "anti-joins"
    ASCENDING_KEYS = "ascending keys"
    KEY_NUMBERS = "key numbers"
    KEY_BITMAPS = "key bitmaps"
    KEY_WORDS = "key words"
    KEY_HASHES = "key hashes"
    KEEPING = "kept rows"


class Engine(ABC):
    """A connection that only reads. A query that fails raises CheckError and leaves it usable."""

    dialect: Dialect
    strategies: frozenset[Strategy] = frozenset({Strategy.SHARED_SCAN})
    query_timeout: float | None = None
    """Seconds after which a query is stopped."""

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

    def keep(self, query: Sql) -> Sql:
        """For `KEEPING`: holds the result of a query until the engine is closed, and returns its name."""
        raise NotImplementedError

    def sibling(self) -> "Engine | None":
        """A second session, for queries side by side, if there can be one. It cannot see kept rows."""
        return None

    def interrupt(self) -> None:
        """For an engine that has a `sibling`: stops the running query, from another thread."""
        raise NotImplementedError
