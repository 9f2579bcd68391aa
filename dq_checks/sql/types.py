"""Column types, reduced to what changes the meaning of a check."""

import re
from dataclasses import dataclass
from enum import Enum, auto

_ENUM = re.compile(r"ENUM\((?:'[^']*'|, )*\)")
_TEXT_TYPES = ("TEXT", "VARCHAR", "NVARCHAR", "CHAR", "BPCHAR")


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
    holds_nan: bool = False
    """For an exact type that has a NaN all the same."""
    fields: tuple[str, ...] = ()
    """Those of a composite type whose name does not list them."""
    spelling: str = ""
    """The strftime format in which a file had these times."""

    @property
    def is_exact(self) -> bool:
        return self.family in (Family.INTEGER, Family.DECIMAL)

    @property
    def is_float(self) -> bool:
        return self.family is Family.FLOAT

    @property
    def may_be_nan(self) -> bool:
        return self.is_float or self.holds_nan

    @property
    def is_number(self) -> bool:
        return self.is_exact or self.is_float

    @property
    def is_list(self) -> bool:
        return self.name.endswith("]") or self.name.startswith("array<")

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


def without_labels(text: str) -> str:
    """DuckDB's name for an enum lists all its values."""
    return _ENUM.sub("ENUM", text)


def is_of_type(actual: DataType, wanted: str, dialect: str) -> bool:
    """Synonyms match, and a type written without its precision matches any."""
    import sqlglot

    try:
        ours, theirs = (sqlglot.exp.DataType.build(name, dialect=dialect) for name in (actual.name, wanted))
    except (sqlglot.errors.SqlglotError, ValueError):
        return actual.name.casefold() == wanted.casefold()
    if theirs.this.name in ("TIMESTAMP", "TIMESTAMPNTZ", "DATETIME"):
        return actual.family is Family.TIMESTAMP
    if "(" in wanted and theirs.this.name == "DECIMAL":
        precision, scale, *_ = [*(int(parameter.name) for parameter in theirs.expressions), 0]
        return actual.family is Family.DECIMAL and (actual.precision, actual.scale) == (precision, scale)
    if theirs.this.name in _TEXT_TYPES:
        return actual.family is Family.TEXT
    if not any(bracket in wanted for bracket in "([<"):
        return bool(ours.this == theirs.this)
    return ours.sql(dialect).casefold() == theirs.sql(dialect).casefold()
