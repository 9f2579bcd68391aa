"""Picks the engine for whatever the user gave as a database. A driver is imported only when it is needed."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib import import_module
from typing import Any

from dq_checks.engines.base import Engine
from dq_checks.engines.duckdb import LOCK_WAIT_SECONDS, Connection, DuckDB
from dq_checks.engines.files import is_data, open_data
from dq_checks.errors import DatabaseError, UsageError

_BY_DRIVER = {"psycopg": "postgres", "pyspark": "spark"}
_POSTGRES_SCHEMES = ("postgresql", "postgres")


@contextmanager
def connect(
    database: Any, lock_wait: float = LOCK_WAIT_SECONDS, query_timeout: float | None = None
) -> Iterator[Engine]:
    with _opening(database, lock_wait) as engine:
        engine.query_timeout = query_timeout or engine.query_timeout
        yield engine


def engine_name(database: Any) -> str | None:
    """The module, and the extra, of the engine for a URL, a connection or a session."""
    if isinstance(database, str) and "://" in database:
        return "postgres" if database.partition("://")[0].partition("+")[0].lower() in _POSTGRES_SCHEMES else None
    if isinstance(database, Connection):
        return "duckdb"
    return next(
        filter(None, (_BY_DRIVER.get(kind.__module__.partition(".")[0]) for kind in type(database).__mro__)), None
    )


def _opening(database: Any, lock_wait: float) -> AbstractContextManager[Engine]:
    name = engine_name(database)
    if isinstance(database, Engine):
        return nullcontext(database)
    if name == "duckdb":
        return DuckDB.borrow(database)
    if name:
        try:
            opening: AbstractContextManager[Engine] = import_module(f"dq_checks.engines.{name}").connect(database)
        except ImportError:
            raise DatabaseError(f"this database needs the extra '{name}': install dq-checks[{name}]") from None
        return opening
    if is_data(database):
        return open_data(database)
    if not isinstance(database, str | os.PathLike):
        raise UsageError(
            f"a database is a path, a URL, a connection or a mapping of assets to data, not {type(database).__name__}"
        )
    scheme, is_url, rest = os.fspath(database).partition("://")
    # Neither a URL nor libpq's key=value form is repeated in a message, because it may hold a password.
    if (is_url and scheme != "duckdb") or "password=" in scheme:
        raise DatabaseError("the only database URLs that are supported start with postgresql:// or duckdb:///")
    return DuckDB.open(rest.removeprefix("/") if is_url else scheme, lock_wait=lock_wait)
