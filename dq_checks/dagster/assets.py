"""What the factory needs to know about the user's assets, whichever way they were defined."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import dagster as dg

from dq_checks.errors import UsageError

AnyAsset: TypeAlias = dg.AssetsDefinition | dg.AssetSpec | dg.SourceAsset


@dataclass(frozen=True)
class KnownAsset:
    spec: dg.AssetSpec
    definition: dg.AssetsDefinition | None

    @property
    def parents(self) -> list[str]:
        return [dep.asset_key.to_user_string() for dep in self.spec.deps if dep.asset_key != self.spec.key]

    def metadata_value(self, key: str) -> Any:
        value = self.spec.metadata.get(key)
        return value.value if isinstance(value, dg.MetadataValue) else value

    @property
    def op(self) -> dg.AssetsDefinition | None:
        """What computes it, if anything in Dagster does."""
        return self.definition if self.definition and self.definition.is_executable else None


def known_assets(assets: Iterable[AnyAsset]) -> dict[str, KnownAsset]:
    known: list[KnownAsset] = []
    for asset in [assets] if isinstance(assets, AnyAsset) else assets:
        if isinstance(asset, dg.AssetsDefinition):
            known += [KnownAsset(spec, asset) for spec in asset.specs]
        elif isinstance(asset, dg.AssetSpec):
            known.append(KnownAsset(asset, None))
        elif isinstance(asset, dg.SourceAsset):
            spec = dg.AssetSpec(asset.key, metadata=asset.raw_metadata, partitions_def=asset.partitions_def)
            known.append(KnownAsset(spec.with_io_manager_key(asset.get_io_manager_key()), None))
        else:
            raise UsageError(f"'assets' takes asset definitions and specs, not {type(asset).__name__}")
    return {asset.spec.key.to_user_string(): asset for asset in known}
