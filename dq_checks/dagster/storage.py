"""Finds the database and the table of an asset through the resource that stores it."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

import dagster as dg

from dq_checks.binding import Catalog
from dq_checks.config import Suite
from dq_checks.dagster import partitions, private
from dq_checks.dagster.assets import KnownAsset
from dq_checks.dagster.private import Context
from dq_checks.dagster.resources import duckdb_path, engine_of, opening
from dq_checks.engines import Engine, Location
from dq_checks.engines.duckdb import DuckDB
from dq_checks.engines.opening import connect, engine_name
from dq_checks.engines.writing import DuckDBWriter, Writer
from dq_checks.errors import CheckError, ConfigError, DatabaseError


@dataclass(frozen=True)
class Storage:
    suite: Suite
    assets: Mapping[str, KnownAsset]
    default_resource: str | None
    lock_wait: float
    query_timeout: float | None

    def resource_key(self, key: str) -> str:
        asset = self.assets[key]
        chosen = self.suite.assets[key].storage or self.default_resource
        return chosen or private.io_manager_key(asset.definition, asset.spec)

    def own_resources(self, keys: list[str]) -> dict[str, dg.ResourceDefinition]:
        """Resources that are bound to the assets themselves, which a run of checks alone would lack."""
        definitions = {self.resource_key(key): self.assets[key].definition for key in keys}
        return {
            resource: definition.resource_defs[resource]
            for resource, definition in definitions.items()
            if definition and resource in definition.resource_defs
        }

    def refuse_checks_across_engines(self, resources: Mapping[str, Any]) -> None:
        """Resources are usually bound later, so at load this can judge only those that are given or on the assets."""

        def engine(key: str) -> str | None:
            resource = self.resource_key(key)
            return engine_of(resources.get(resource) or self.own_resources([key]).get(resource))

        problems = [
            check.place.saying(
                f"'{check.name}' spans engines: {check.asset} is on {engine(check.asset)}, {other} on {engine(other)}"
            )
            for check in self.suite.checks
            for other in check.others
            if engine(check.asset) and engine(other) not in (None, engine(check.asset))
        ]
        if problems:
            raise ConfigError(problems)

    @contextmanager
    def connect(self, context: Context, key: str, now: datetime) -> Iterator[Catalog]:
        """The tables, as checks on the asset `key` see them."""
        resource = self.resource_key(key)
        config = private.resource_config(context, resource)
        with ExitStack() as stack:
            if path := duckdb_path(config):
                engine: Engine = stack.enter_context(DuckDB.open(path, config["connection_config"], self.lock_wait))
            else:
                engine = stack.enter_context(connect(self._database(context, key, stack), self.lock_wait))
            engine.query_timeout = self.query_timeout or engine.query_timeout
            locate = Connected(self, context, engine, {self.identity(context, key): None}).locate
            yield self.suite.catalog(engine, locate, now, partial(self._partition_by, key))

    @contextmanager
    def writer(self, context: Context, key: str) -> Iterator[Writer]:
        config = private.resource_config(context, self.resource_key(key))
        with ExitStack() as stack:
            if path := duckdb_path(config):
                yield stack.enter_context(DuckDBWriter.open(path, config["connection_config"], self.lock_wait))
            elif (name := engine_name(database := self._database(context, key, stack))) == "postgres":
                from dq_checks.engines.postgres_writing import PostgresWriter  # its driver is an extra

                yield stack.enter_context(PostgresWriter.open(database))
            elif name == "duckdb":
                yield DuckDBWriter(database)
            else:
                raise CheckError("quarantine is supported on DuckDB and PostgreSQL only")

    def _database(self, context: Context, key: str, stack: ExitStack) -> Any:
        resource = self.resource_key(key)
        try:
            found = opening(getattr(context.resources, resource))
            database = stack.enter_context(found) if found else None
        except Exception as error:  # its message is left out, because it may hold a password
            raise CheckError(
                f"the resource '{resource}' raised {type(error).__name__} when asked for a connection"
            ) from None
        if database is None:
            raise CheckError(
                f"{key} is stored through the resource '{resource}', which gives no supported database; "
                "name one with storage= on the factory, or 'storage:' on the asset"
            )
        return database

    def identity(self, context: Context, key: str) -> tuple[str, str]:
        """Equal for two assets that one connection can read."""
        resource = self.resource_key(key)
        if path := duckdb_path(private.resource_config(context, resource)):
            return "file", path
        url = getattr(getattr(context.resources, resource), "url", None)
        return ("url", url) if isinstance(url, str) else ("resource", resource)

    def _partition_by(self, checked: str, key: str) -> Mapping[str, str] | None:
        ours, theirs = self.assets[checked], self.assets[key]
        is_alike = partitions.line_up(ours.spec.partitions_def, theirs.spec.partitions_def)
        return partitions.expressions(self.suite, key, theirs) if is_alike else None

    def location(self, context: Context, key: str) -> Location:
        resource, spec = self.resource_key(key), self.assets[key].spec
        by_key = Location(spec.key.path[-1], spec.key.path[-2] if spec.key.path[1:] else None)
        declared = self.assets[key].metadata_value("schema")
        schema = declared if isinstance(declared, str) and declared else None
        if not isinstance(getattr(context.resources, resource), dg.IOManager):
            return replace(by_key, schema=schema or by_key.schema)
        # The rules of Dagster's DbIOManager.
        configured = private.resource_config(context, resource).get("schema")
        return replace(by_key, schema=schema or configured or by_key.schema or "public")


@dataclass
class Connected:
    storage: Storage
    context: Context
    engine: Engine
    databases: dict[tuple[str, str], str | None]
    """The name under which each is open."""

    def locate(self, key: str) -> Location:
        identity = kind, path = self.storage.identity(self.context, key)
        if identity not in self.databases:
            if kind != "file" or not isinstance(self.engine, DuckDB):
                raise CheckError(
                    f"{key} is in another database, through the resource '{self.storage.resource_key(key)}'"
                )
            name = f"{Path(path).stem}_{len(self.databases)}"
            try:
                self.engine.attach(path, name, self.storage.lock_wait)
            except DatabaseError as error:
                raise CheckError(str(error)) from None
            self.databases[identity] = name
        return replace(self.storage.location(self.context, key), database=self.databases[identity])
