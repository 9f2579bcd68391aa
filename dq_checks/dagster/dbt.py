"""Reads the metadata that dagster-dbt puts on its assets, without importing it."""

from collections.abc import Mapping
from typing import Any

import dagster as dg

from dq_checks.config.dbt.manifest import Manifest
from dq_checks.dagster.assets import KnownAsset

_UNIQUE_ID = "dagster_dbt/unique_id"


def read_manifests(assets: dict[str, KnownAsset]) -> Manifest:
    """Also adds dbt's sources to `assets`: Dagster knows them only as what models depend on."""
    index = Manifest()
    projects: dict[int, Mapping[str, Any]] = {}
    definitions: dict[int, tuple[dg.AssetsDefinition, Mapping[str, Any]]] = {}
    for key, asset in assets.items():
        metadata = asset.spec.metadata
        if "dagster_dbt/manifest" not in metadata:
            continue
        manifest = metadata["dagster_dbt/manifest"].manifest
        projects[id(manifest)] = metadata
        if node := manifest["nodes"].get(metadata[_UNIQUE_ID]) or manifest["sources"].get(metadata[_UNIQUE_ID]):
            index.add_resource(node, key)
        if asset.definition:
            definitions[id(asset.definition)] = asset.definition, manifest
    for definition, manifest in definitions.values():
        for spec in definition.check_specs:
            if test := manifest["nodes"].get(spec.metadata.get(_UNIQUE_ID)):
                index.add_check(test, spec.asset_key.to_user_string())
    for metadata in projects.values():
        manifest, translator = metadata["dagster_dbt/manifest"].manifest, metadata["dagster_dbt/dagster_dbt_translator"]
        for unique_id, source in manifest["sources"].items():
            source_key = translator.get_asset_spec(manifest, unique_id, metadata.get("dagster_dbt/project")).key
            index.add_resource(source, source_key.to_user_string())
            assets.setdefault(source_key.to_user_string(), KnownAsset(dg.AssetSpec(source_key), None))
    return index
