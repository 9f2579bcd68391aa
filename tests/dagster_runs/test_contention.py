"""Writers and checks in many processes on one DuckDB file."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import dagster as dg
from pipelines import backfill, definitions, on_x, partitioned, table

FOLDER = str(Path(__file__).parent)
# Steps that need not import everything start faster, and so collide more often.
PRELOADED = ["dagster_duckdb_pandas", "dq_checks.dagster"]
EXECUTOR = {"max_concurrent": 4, "start_method": {"forkserver": {"preload_modules": PRELOADED}}}
DAYS = dg.DailyPartitionsDefinition("2024-01-01", end_date="2024-01-11")


def tables_job(database, count):
    names = [f"t{number}" for number in range(count)]
    config = on_x(**dict.fromkeys(names, "not_null, unique"))
    return job_of(definitions(database, [table(name, range(10_000)) for name in names], config))


def daily_job(database):
    daily = partitioned("daily", DAYS, {}, backfill_policy=dg.BackfillPolicy.single_run())
    return job_of(definitions(database, [daily], on_x(daily="not_null")))


def job_of(defs):
    job = dg.define_asset_job("job", executor_def=dg.multiprocess_executor.configured(EXECUTOR))
    return dg.Definitions.merge(defs, dg.Definitions(jobs=[job])).resolve_job_def("job")


def statuses(reference, function, arguments, tags):
    job = dg.build_reconstructable_job(__name__, function, arguments, reconstructor_working_directory=FOLDER)
    with dg.DagsterInstance.from_ref(reference) as instance, dg.execute_job(job, instance, tags=tags) as run:
        assert [event.message for event in run.all_events if event.is_failure] == []
        return [found.metadata["status"].value for found in run.get_asset_check_evaluations()]


def test_a_run_and_a_backfill_share_a_file(database, instance, count=4):
    # A run captures the output of its whole process, so two of them cannot share one.
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        tables = pool.submit(statuses, instance.get_ref(), "tables_job", (str(database), count), {})
        days = pool.submit(
            statuses, instance.get_ref(), "daily_job", (str(database),), backfill("2024-01-01", "2024-01-10")
        )
    assert (tables.result(), days.result()) == (["pass"] * 2 * count, ["pass"] * 10)
