"""Resources, and the databases that they lead to."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import dagster as dg
from pydantic import Field

from dq_checks.engines.opening import engine_name

if TYPE_CHECKING:
    import psycopg

_ATTRIBUTES = ("url", "spark_session", "connection", "get_connection")


class PostgresResource(dg.ConfigurableResource):  # type: ignore[type-arg]
    """A PostgreSQL database, for checks and for the assets that write to it."""

    url: str = Field(
        description="postgresql://USER:PASSWORD@HOST/DATABASE. Use dg.EnvVar if it holds a password.", repr=False
    )

    @contextmanager
    def get_connection(self) -> Iterator["psycopg.Connection[Any]"]:
        """Commits at the end of the block, unless that raises."""
        from dq_checks.engines.postgres import open_connection

        with open_connection(self.url) as connection:
            yield connection


def duckdb_path(config: Mapping[str, Any]) -> str | None:
    """Dagster's DuckDB resource and IO managers are known by their config, since their own connections write."""
    if not {"database", "connection_config"} <= config.keys():
        return None
    path = str(config["database"])
    return str(Path(path).resolve()) if Path(path).is_file() else path


def opening(resource: Any) -> AbstractContextManager[Any] | None:
    """Gives the URL, connection or session that a resource is or has."""
    if isinstance(resource, str) or engine_name(resource):
        return nullcontext(resource)
    name = next((name for name in _ATTRIBUTES if hasattr(resource, name)), None)
    if name is None:
        return None
    value = getattr(resource, name)
    value = value() if callable(value) else value
    return value if name == "get_connection" and isinstance(value, AbstractContextManager) else nullcontext(value)


def engine_of(resource: Any) -> str | None:
    """As far as that can be told without starting the resource."""
    packages = {kind.__module__.partition(".")[0] for kind in type(resource).__mro__}
    if isinstance(resource, PostgresResource):
        return "postgres"
    return (
        "duckdb"
        if "dagster_duckdb" in packages
        else "spark"
        if "dagster_pyspark" in packages
        else engine_name(resource)
    )
