"""The demo: every flight that left New York in 2013, checked on its way from CSV files to two reports."""

import os
from pathlib import Path

import dagster as dg
from dagster_duckdb_pandas import DuckDBPandasIOManager

from dq_checks import build_asset_checks, build_quarantine_assets
from examples.flights import assets as flight_assets

PROJECT = Path(__file__).parent
CONFIG = PROJECT / "examples/flights/checks"
HOME = Path(os.environ.get("DQ_DEMO_HOME", PROJECT / ".demo"))
HOME.mkdir(exist_ok=True)

assets = list(dg.load_assets_from_modules([flight_assets]))
assets += build_quarantine_assets(CONFIG, assets, max_rejected_share=0.05)
checks = build_asset_checks(CONFIG, assets=assets)
daily = dg.AssetSelection.groups("daily")
flights_job = dg.define_asset_job("flights_job", dg.AssetSelection.all() - daily)
daily_job = dg.define_asset_job("daily_job", daily)

defs = dg.Definitions(
    assets=assets,
    asset_checks=checks,
    resources={"io_manager": DuckDBPandasIOManager(database=str(HOME / "nyc.duckdb"))},
    jobs=[flights_job, daily_job],
    schedules=[dg.ScheduleDefinition(job=flights_job, cron_schedule="0 6 * * *")],
)
