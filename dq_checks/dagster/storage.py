"""Finds the database and the table of an asset through the resource that stores it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path

import dagster as dg

from dq_checks.binding import Catalog
from dq_checks.config import Suite
from dq_checks.dagster import partitions, private
from dq_checks.dagster.assets import KnownAsset
from dq_checks.engines import Location
from dq_checks.engines.duckdb import DuckDB
from dq_checks.errors import CheckError, DatabaseError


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

    @contextmanager
    def connect(self, context: dg.AssetCheckExecutionContext, key: str, now: datetime) -> Iterator[Catalog]:
        """The tables, as checks on the asset `key` see them."""
        path = self.database(context, key)
        settings = private.resource_config(context, self.resource_key(key))["connection_config"]
        with DuckDB.open(path, settings, self.lock_wait) as engine:
            engine.query_timeout = self.query_timeout
            locate = Connected(self, context, engine, {path: None}).locate
            yield self.suite.catalog(engine, locate, now, partial(self._partition_by, key))

    def _partition_by(self, checked: str, key: str) -> Mapping[str, str] | None:
        ours, theirs = self.assets[checked], self.assets[key]
        is_alike = partitions.line_up(ours.spec.partitions_def, theirs.spec.partitions_def)
        return partitions.expressions(self.suite, key, theirs) if is_alike else None

    def database(self, context: dg.AssetCheckExecutionContext, key: str) -> str:
        resource = self.resource_key(key)
        config = private.resource_config(context, resource)
        if not {"database", "connection_config"} <= config.keys():
            raise CheckError(
                f"{key} is stored through the resource '{resource}', which is not a DuckDB IO manager or "
                "resource; name one with storage= on the factory, or 'storage:' on the asset"
            )
        path = str(config["database"])
        return str(Path(path).resolve()) if Path(path).is_file() else path

    def location(self, context: dg.AssetCheckExecutionContext, key: str) -> Location:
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
    context: dg.AssetCheckExecutionContext
    engine: DuckDB
    databases: dict[str, str | None]
    """The name under which each file is open."""

    def locate(self, key: str) -> Location:
        path = self.storage.database(self.context, key)
        if path not in self.databases:
            name = f"{Path(path).stem}_{len(self.databases)}"
            try:
                self.engine.attach(path, name, self.storage.lock_wait)
            except DatabaseError as error:
                raise CheckError(str(error)) from None
            self.databases[path] = name
        return replace(self.storage.location(self.context, key), database=self.databases[path])
