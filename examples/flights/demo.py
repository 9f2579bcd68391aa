"""Runs the demo's job through Dagster and prints the verdicts. Exits 0 if it went as designed."""

import sys

import dagster as dg

from definitions import HOME, defs
from dq_checks import Report, Result
from dq_checks.report.terminal import print_report

DESIGNED_FAULTS = {
    ("raw/flights", "dep_time_not_null"): ("warn", 8_255),
    ("raw/flights", "tailnum_references_planes"): ("warn", 50_094),
    ("raw/flights", "dest_references_airports"): ("warn", 7_602),
    ("raw/weather", "one_reading_per_hour"): ("warn", 3),
    ("clean/weather", "wind_speed_between"): ("fail", 1),
}
DESIGNED_HELD_BACK = ["report/delays_by_wind"]


def flights_job() -> dg.JobDefinition:
    return defs.resolve_job_def("flights_job")


def stored_result(evaluation: dg.AssetCheckEvaluation) -> Result:
    stored = {key: entry.value for key, entry in evaluation.metadata.items()}
    return Result(
        evaluation.asset_key.to_user_string(),
        evaluation.check_name,
        stored["status"],
        stored["message"],
        stored["expectation"],
        failures=stored.get("failures"),
        sample=[record.data for record in stored["failing_rows"].records] if "failing_rows" in stored else (),
    )


def main() -> int:
    print("Running flights_job in Dagster, one process per step. This takes about a minute.\n", flush=True)
    settings = {"telemetry": {"enabled": False}, "python_logs": {"python_log_level": "CRITICAL"}}
    quiet = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
    with (
        dg.DagsterInstance.local_temp(str(HOME), overrides=settings) as instance,
        dg.execute_job(dg.reconstructable(flights_job), instance, run_config=quiet) as run,
    ):
        results = [stored_result(evaluation) for evaluation in run.get_asset_check_evaluations()]
        built = {event.asset_key for event in run.get_asset_materialization_events()}

    print_report(Report(sorted(results, key=lambda result: (not result.asset.startswith("raw"), result.asset))))
    held_back = sorted(key.to_user_string() for key in flights_job().asset_layer.executable_asset_keys - built)
    print(f"Built {len(built)} assets. Held back by a blocking check: {', '.join(held_back) or 'nothing'}")

    faults = {(r.asset, r.check): (r.status, r.failures) for r in results if r.status != "pass"}
    if (faults, held_back) != (DESIGNED_FAULTS, DESIGNED_HELD_BACK):
        print("That is not how the demo was designed to go.")
        return 1
    print("The demo went as designed. `make ui` shows this run in Dagster.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
