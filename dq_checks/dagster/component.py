"""Checks as a Dagster component, for projects that want no Python for them."""

import json
import logging
from pathlib import Path
from typing import Any

import dagster as dg
from pydantic import Field

from dq_checks.dagster import private
from dq_checks.dagster.assets import AnyAsset, known_assets
from dq_checks.dagster.factory import build_asset_checks
from dq_checks.dagster.monitoring import build_checks_schedule
from dq_checks.engines.duckdb import LOCK_WAIT_SECONDS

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


@dg.scaffold_with(ChecksScaffolder)
class ChecksComponent(dg.Component, dg.Model, dg.Resolvable):
    """Data-quality checks, written in YAML, on the assets of the rest of the project."""

    config: str | list[str] = Field("checks.yml", description="Files or folders, relative to this defs.yaml.")
    storage: str | None = Field(None, description="A resource to read through, in place of each asset's IO manager.")
    defaults: dict[str, Any] | None = Field(None, description="Options for every check that they apply to.")
    hide_values: bool = Field(False, description="Treat every column as sensitive.")
    skip_unsupported: bool = Field(False, description="Leave out dbt tests that cannot be run here.")
    dbt_vars: dict[str, Any] | None = Field(None, description="Values for dbt's var().")
    dbt_target: str | None = Field(None, description="The name of dbt's target.")
    block_outside_op_only: bool = Field(False, description="Accept that checks cannot block within one op.")
    lock_wait: float = Field(LOCK_WAIT_SECONDS, description="Seconds to wait for a locked DuckDB file.")
    query_timeout: float | None = Field(None, description="Seconds after which a query is stopped.")
    pool: str | None = Field(None, description="The concurrency pool of the checks' steps.")
    op_tags: dict[str, Any] | None = Field(None, description="Tags of the checks' steps.")
    cron_schedule: str | None = Field(None, description="Also run the checks alone, on this schedule.")

    def build_defs(self, context: dg.ComponentLoadContext) -> dg.Definitions:
        paths = [context.path / path for path in ([self.config] if isinstance(self.config, str) else self.config)]
        if len(paths) == 1 and paths[0].is_file() and paths[0].read_text("utf-8", "replace") == _HEADER + _EXAMPLE:
            # Any other config without checks is refused as a mistake.
            _LOG.warning("%s is still as it was scaffolded, and holds no checks.", paths[0])
            return dg.Definitions()
        settings = self.model_dump(exclude={"config", "cron_schedule"})
        others = private.other_definitions(context, without=ChecksComponent)
        assets = [asset for part in others for asset in part.assets or [] if isinstance(asset, AnyAsset)]
        checks = build_asset_checks(paths, assets, **settings)
        if not self.cron_schedule:
            return dg.Definitions(asset_checks=checks)
        name = "_".join(context.path.resolve().relative_to(context.defs_module_path.resolve()).parts).replace("-", "_")
        return dg.Definitions(
            asset_checks=checks, schedules=[build_checks_schedule(checks, self.cron_schedule, name=f"{name}_job")]
        )
