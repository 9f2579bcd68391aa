"""The files with which a checks component starts."""

import json
import logging
from pathlib import Path
from typing import Any

import dagster as dg

from dq_checks.dagster import private
from dq_checks.dagster.assets import AnyAsset, known_assets

_LOG = logging.getLogger("dq_checks")
_HEADER = """\
# `dq-checks validate` checks this file, and `dq-checks schema` gives your editor completion for it.
assets:
"""
_HAS_ROWS = """\
  - name: {name}
    checks:
      - expect_table_row_count_to_be_between: {{min_value: 1, severity: warn{scope}}}
"""
_EXAMPLE = """\
#  - name: shop/orders
#    key: [order_id]
#    columns:
#      - name: order_id
#        checks: [not_null, unique]
#      - name: status
#        checks:
#          - accepted_values: {values: [new, paid]}
"""
UNTOUCHED = _HEADER + _EXAMPLE
"""The starter of a project in which nothing could be checked yet."""


class ChecksScaffolder(dg.Scaffolder[Any]):
    """Starts with a warning about empty tables, on only those assets for which that is sure to load and run."""

    def scaffold(self, request: dg.ScaffoldRequest[Any]) -> None:
        starter = request.target_path / "checks.yml"
        entries = [
            _HAS_ROWS.format(name=json.dumps(key), scope=", scope: table" if spec.partitions_def else "")
            for key, spec in _unchecked_tables(request.project_root).items()
        ]
        dg.scaffold_component(request, {"config": starter.name})
        if not starter.exists():
            starter.write_text("".join([_HEADER, *entries, _EXAMPLE]), "utf-8")


def _unchecked_tables(project: Path | None) -> dict[str, dg.AssetSpec]:
    """The assets that a DuckDB IO manager stores, and that have no checks with whose names new ones could clash."""
    try:
        defs = dg.load_from_defs_folder(path_within_project=project) if project else dg.Definitions()
    except Exception as error:
        _LOG.warning("The project did not load (%s), so checks.yml starts with only an example.", type(error).__name__)
        return {}
    in_duckdb = {key for key, resource in (defs.resources or {}).items() if hasattr(resource, "connection_config")}
    checked = {key.asset_key for definition in defs.asset_checks or [] for key in definition.check_keys}
    assets = known_assets(asset for asset in defs.assets or [] if isinstance(asset, AnyAsset))
    return {
        key: asset.spec
        for key, asset in sorted(assets.items())
        if asset.op
        and asset.spec.key not in checked | {check.asset_key for check in asset.op.check_keys}
        and private.returns_a_value(asset.op, asset.spec.key)
        and private.io_manager_key(asset.op, asset.spec) in in_duckdb
    }
