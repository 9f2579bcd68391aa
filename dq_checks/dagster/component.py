"""Checks as a Dagster component, for projects that want no Python for them."""

from typing import Any

import dagster as dg
from pydantic import Field

from dq_checks.dagster import private
from dq_checks.dagster.assets import AnyAsset
from dq_checks.dagster.factory import build_asset_checks
from dq_checks.dagster.monitoring import build_checks_schedule
from dq_checks.engines.duckdb import LOCK_WAIT_SECONDS

_STARTER = """\
# `dq-checks validate` checks this file, and `dq-checks schema` gives your editor completion for it.
assets:
  # Every asset that is stored in a table should have rows. Name single assets in place of the pattern.
  - pattern: "*"
    checks:
      - expect_table_row_count_to_be_between: {min_value: 1, severity: warn}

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
    def scaffold(self, request: dg.ScaffoldRequest[Any]) -> None:
        dg.scaffold_component(request, {"config": "checks.yml"})
        starter = request.target_path / "checks.yml"
        if not starter.exists():
            starter.write_text(_STARTER, "utf-8")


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
