"""Everything that needs Dagster's private API, so that an upgrade can break only this module."""

from collections.abc import Mapping
from typing import Any

import dagster as dg


def io_manager_key(definition: dg.AssetsDefinition | None, spec: dg.AssetSpec) -> str:
    if definition is not None:
        return definition.get_io_manager_key_for_asset_key(spec.key)
    return str(spec.metadata.get("dagster/io_manager_key", "io_manager"))


def resource_config(context: dg.AssetCheckExecutionContext, key: str) -> Mapping[str, Any]:
    """A resource's config as this run resolved it, with environment variables filled in."""
    config = context.get_step_execution_context().resolved_run_config.resources[key].config
    return config if isinstance(config, Mapping) else {}
