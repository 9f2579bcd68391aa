"""Small real pipelines for the tests in this folder."""

import dagster as dg
import duckdb
import pandas as pd
import yaml
from dagster_duckdb_pandas import DuckDBPandasIOManager

from dq_checks import build_asset_checks


def table(key, values, deps=(), **arguments):
    """An asset with the one column `x`."""

    @dg.asset(key=key.split("/"), deps=[dep.split("/") for dep in deps], **arguments)
    def compute() -> pd.DataFrame:
        return pd.DataFrame({"x": pd.array(values, dtype="Int64")})

    return compute


def on_x(**checks_by_asset):
    """A config that puts checks, written as YAML, on the column `x` of assets."""
    return {
        "assets": [
            {"name": key.replace("__", "/"), "columns": [{"name": "x", "checks": yaml.safe_load(f"[{checks}]")}]}
            for key, checks in checks_by_asset.items()
        ]
    }


def definitions(database, assets, config, resources=None, **arguments):
    return dg.Definitions(
        assets=assets,
        asset_checks=build_asset_checks(config, assets, **arguments),
        resources={"io_manager": DuckDBPandasIOManager(database=str(database))} | (resources or {}),
    )


class Outcome:
    def __init__(self, run):
        self.run = run
        self.built = {event.asset_key.to_user_string() for event in run.get_asset_materialization_events()}
        self.evaluations = run.get_asset_check_evaluations()
        self.metadata = {
            found.asset_check_key.to_user_string() + (f"@{found.partition}" if found.partition else ""): {
                k: v.value for k, v in found.metadata.items()
            }
            for found in self.evaluations
        }
        self.statuses = {name: metadata["status"] for name, metadata in self.metadata.items()}


def launch(defs, selection=None, **arguments):
    selection = selection or dg.AssetSelection.all() | dg.AssetSelection.all_asset_checks()
    job = dg.Definitions.merge(defs, dg.Definitions(jobs=[dg.define_asset_job("job", selection)])).resolve_job_def(
        "job"
    )
    return Outcome(job.execute_in_process(raise_on_error=False, **arguments))


def partitioned(key, definition, values, deps=(), **arguments):
    """An asset with the columns `part` and `x`. A partition that has no `values` gets one row."""

    @dg.asset(key=key, deps=deps, partitions_def=definition, metadata={"partition_expr": "part"}, **arguments)
    def compute(context: dg.AssetExecutionContext) -> pd.DataFrame:
        parts, xs = zip(*((part, x) for part in context.partition_keys for x in values.get(part, [0])), strict=True)
        is_timed = isinstance(definition, dg.TimeWindowPartitionsDefinition)
        return pd.DataFrame({"part": pd.to_datetime(parts) if is_timed else parts, "x": pd.array(xs, dtype="Int64")})

    return compute


def backfill(first, last):
    return {"dagster/asset_partition_range_start": first, "dagster/asset_partition_range_end": last}


def change_by_hand(database, statement):
    with duckdb.connect(database) as connection:
        connection.execute(statement)
