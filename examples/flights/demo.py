"""Runs the demo's job through Dagster and prints the verdicts. Exits 0 if it went as designed."""

import sys
from collections.abc import Callable

import dagster as dg

from definitions import HOME, defs
from dq_checks import Report, Result
from dq_checks.report.terminal import print_report, print_table

DESIGNED_FAULTS = {
    ("raw/flights", "dep_time_not_null"): ("warn", 8_255),
    ("raw/flights", "tailnum_references_planes"): ("warn", 50_094),
    ("raw/flights", "dest_references_airports"): ("warn", 7_602),
    ("raw/weather", "one_reading_per_hour"): ("warn", 3),
    ("clean/weather", "wind_speed_between"): ("fail", 1),
}
BACKFILL = {"dagster/asset_partition_range_start": "2013-01-01", "dagster/asset_partition_range_end": "2013-02-28"}
DESIGNED_BAD_DAYS = {("most_flights_left", "2013-02-08"), ("most_flights_left", "2013-02-09")}  # a blizzard
DESIGNED_HELD_BACK = ["report/delays_by_wind"]


def flights_job() -> dg.JobDefinition:
    return defs.resolve_job_def("flights_job")


def daily_job() -> dg.JobDefinition:
    return defs.resolve_job_def("daily_job")


def stored_result(evaluation: dg.AssetCheckEvaluation) -> Result:
    stored = {key: entry.value for key, entry in evaluation.metadata.items()}
    return Result(
        evaluation.asset_key.to_user_string(),
        evaluation.check_name,
        stored["status"],
        stored["message"],
        stored["expectation"],
        partition=evaluation.partition,
        failures=stored.get("failures"),
        sample=[record.data for record in stored["failing_rows"].records] if "failing_rows" in stored else (),
    )


def execute(job: Callable[[], dg.JobDefinition], tags: dict[str, str]) -> tuple[list[Result], list[str]]:
    """The results of a run, and the assets that it did not build."""
    settings = {"telemetry": {"enabled": False}, "python_logs": {"python_log_level": "CRITICAL"}}
    quiet = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
    with (
        dg.DagsterInstance.local_temp(str(HOME), overrides=settings) as instance,
        dg.execute_job(dg.reconstructable(job), instance, run_config=quiet, tags=tags) as run,
    ):
        built = {event.asset_key for event in run.get_asset_materialization_events()}
        not_built = sorted(key.to_user_string() for key in job().asset_layer.selected_asset_keys - built)
        return [stored_result(evaluation) for evaluation in run.get_asset_check_evaluations()], not_built


def main() -> int:
    print("Running flights_job in Dagster, one process per step. This takes about a minute.\n", flush=True)
    results, held_back = execute(flights_job, {})
    print_report(Report(sorted(results, key=lambda result: (not result.asset.startswith("raw"), result.asset))))
    print(f"Held back by a blocking check: {', '.join(held_back) or 'nothing'}")

    print("\nBackfilling January and February in a single run of daily_job.\n", flush=True)
    daily, _ = execute(daily_job, BACKFILL)
    bad_days = [result for result in daily if result.status != "pass"]
    print_table([""] * 4, [(r.status.upper(), r.partition, r.check, r.message) for r in bad_days], indent=2)
    print(f"The other {len(daily) - len(bad_days)} results passed.\n")

    faults = {(r.asset, r.check): (r.status, r.failures) for r in results if r.status != "pass"}
    days = {(result.check, result.partition) for result in bad_days}
    if (faults, held_back, days) != (DESIGNED_FAULTS, DESIGNED_HELD_BACK, DESIGNED_BAD_DAYS):
        print("That is not how the demo was designed to go.")
        return 1
    print("The demo went as designed. `make ui` shows these runs in Dagster.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
