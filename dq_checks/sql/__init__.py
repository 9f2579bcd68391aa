"""SQL as small immutable trees, in which a user's text is only ever a name, a literal or a fragment."""

from dq_checks.sql.dialect import Dialect
from dq_checks.sql.tree import (
    FALSE,
    NULL,
    TRUE,
    Column,
    Fragment,
    Secret,
    Sql,
    all_of,
    any_null,
    any_of,
    is_null,
    joined,
    literal,
    negated,
    sql,
)
from dq_checks.sql.types import BIGINT, DATE, DOUBLE, TEXT, TIMESTAMP, TIMESTAMPTZ, DataType, Family

__all__ = [
    "BIGINT",
    "DATE",
    "DOUBLE",
    "FALSE",
    "NULL",
    "TEXT",
    "TIMESTAMP",
    "TIMESTAMPTZ",
    "TRUE",
    "Column",
    "DataType",
    "Dialect",
    "Family",
    "Fragment",
    "Secret",
    "Sql",
    "all_of",
    "any_null",
    "any_of",
    "is_null",
    "joined",
    "literal",
    "negated",
    "sql",
]
