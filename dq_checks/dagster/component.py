"""Checks as a Dagster component, for projects that want no Python for them."""

import logging
from typing import Any

import dagster as dg
from pydantic import Field

from dq_checks.dagster import private
from dq_checks.dagster.assets import AnyAsset
from dq_checks.dagster.factory import build_asset_checks
from dq_checks.dagster.monitoring import build_checks_schedule
from dq_checks.dagster.quarantine import build_quarantine_assets
from dq_checks.dagster.scaffold import UNTOUCHED, ChecksScaffolder
from dq_checks.engines.duckdb import LOCK_WAIT_SECONDS
from dq_checks.expectations.plugins import load_plugins

_FOR_QUARANTINE = {
    "storage",
    "max_rejected_share",
    "lock_wait",
    "pool",
    "op_tags",
    "defaults",
    "hide_values",
    "skip_unsupported",
    "dbt_vars",
    "dbt_target",
}


@dg.scaffold_with(ChecksScaffolder)
class ChecksComponent(dg.Component, dg.Model, dg.Resolvable):
    """Data-quality checks, written in YAML, on the assets of the rest of the project."""

    config: str | list[str] = Field("checks.yml", description="Files or folders, relative to this defs.yaml.")
    plugins: list[str] | None = Field(None, description="Python files that define kinds, relative to this defs.yaml.")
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
    max_rejected_share: float = Field(1.0, description="Of quarantined rows; above it, the valid rows block.")
    cron_schedule: str | None = Field(None, description="Also run the checks alone, on this schedule.")

    def build_defs(self, context: dg.ComponentLoadContext) -> dg.Definitions:
        paths = [context.path / path for path in ([self.config] if isinstance(self.config, str) else self.config)]
        if len(paths) == 1 and paths[0].is_file() and paths[0].read_text("utf-8", "replace") == UNTOUCHED:
            # Any other config without checks is refused as a mistake.
            logging.getLogger("dq_checks").warning("%s is still as it was scaffolded, and holds no checks.", paths[0])
            return dg.Definitions()
        load_plugins(context.path / path for path in self.plugins or [])
        settings = self.model_dump(exclude={"config", "plugins", "max_rejected_share", "cron_schedule"})
        others = private.other_definitions(context, without=ChecksComponent)
        assets = [asset for part in others for asset in part.assets or [] if isinstance(asset, AnyAsset)]
        halves = build_quarantine_assets(paths, assets, **self.model_dump(include=_FOR_QUARANTINE))
        checks = build_asset_checks(paths, [*assets, *halves], **settings)
        name = "_".join(context.path.resolve().relative_to(context.defs_module_path.resolve()).parts).replace("-", "_")
        schedules = (
            [build_checks_schedule(checks, self.cron_schedule, name=f"{name}_job")] if self.cron_schedule else []
        )
        return dg.Definitions(assets=halves, asset_checks=checks, schedules=schedules)
