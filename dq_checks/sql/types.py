"""Column types, reduced to what changes the meaning of a check."""

from dataclasses import dataclass
from enum import Enum, auto


class Family(Enum):
    INTEGER = auto()
    DECIMAL = auto()
    FLOAT = auto()
    TEXT = auto()
    ENUM = auto()
    BOOLEAN = auto()
    DATE = auto()
    TIMESTAMP = auto()
    TIMESTAMPTZ = auto()
    OTHER = auto()


@dataclass(frozen=True)
class DataType:
    name: str
    """As the engine spells it."""
    family: Family
    precision: int = 38
    scale: int = 0
    labels: frozenset[str] = frozenset()
    """The members of an enum."""

    @property
    def is_exact(self) -> bool:
        return self.family in (Family.INTEGER, Family.DECIMAL)

    @property
    def is_float(self) -> bool:
        return self.family is Family.FLOAT

    @property
    def is_number(self) -> bool:
        return self.is_exact or self.is_float

    @property
    def is_time(self) -> bool:
        return self.family in (Family.DATE, Family.TIMESTAMP, Family.TIMESTAMPTZ)


UNKNOWN = DataType("UNKNOWN", Family.OTHER)
BIGINT = DataType("BIGINT", Family.INTEGER)
DOUBLE = DataType("DOUBLE", Family.FLOAT)
TEXT = DataType("TEXT", Family.TEXT)
DATE = DataType("DATE", Family.DATE)
TIMESTAMP = DataType("TIMESTAMP", Family.TIMESTAMP)
TIMESTAMPTZ = DataType("TIMESTAMPTZ", Family.TIMESTAMPTZ)
