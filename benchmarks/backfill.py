"""The flights' 365 days in one backfill, against checking them one by one."""

from datetime import UTC, datetime

import duckdb

from benchmarks.workloads import HOME
from dq_checks.config import load_suite
from dq_checks.dagster.partitions import partition
from dq_checks.engines import Location
from dq_checks.engines.duckdb import DuckDB
from dq_checks.partitions import Partition
from dq_checks.planner import Planner
from dq_checks.runner import run
from examples.flights.assets import DAYS
from examples.flights.data import read_table

CHECKS = [
    {"expect_table_row_count_to_be_between": {"min_value": 700}},
    {"expect_compound_columns_to_be_unique": {"column_list": ["time_hour", "carrier", "flight"], "scope": "partition"}},
    {"not_null": {"column_name": "dep_time", "mostly": 0.9}},
    {"accepted_values": {"column_name": "origin", "values": ["EWR", "JFK", "LGA"]}},
    {"accepted_range": {"column_name": "distance", "min_value": 50, "max_value": 5000}},
    {"expect_column_mean_to_be_between": {"column_name": "dep_delay", "max_value": 40}},
    {"expect_column_median_to_be_between": {"column_name": "distance", "min_value": 700}},
    {"relationships": {"column_name": "carrier", "to": "airlines", "field": "carrier"}},
    {"recency": {"field": "time_hour", "datepart": "hour", "interval": 3}},
]


def backfill() -> str:
    path = HOME / "flights.duckdb"
    if not path.exists():
        with duckdb.connect(path) as connection:
            for name in ("flights", "airlines"):
                connection.from_df(read_table(name)).create(name)
    suite, days = load_suite({"assets": [{"name": "flights", "checks": CHECKS}]}), DAYS.get_partition_keys()

    def check(partitions: list[Partition]) -> tuple[set[object], float, int]:
        planner, by_day = Planner(engine), {"flights": {"": "time_hour"}}.get
        results = run(
            suite.checks,
            suite.catalog(engine, Location.of_key, datetime.now(UTC), by_day),
            planner,
            partitions,
        )
        seconds = [sent.seconds for sent, _ in planner.history()]
        return {(r.check, r.partition, r.status, r.failures) for r in results}, sum(seconds), len(seconds)

    with DuckDB.open(str(path)) as engine:
        verdicts, seconds, queries = zip(*(check([partition(DAYS, day)]) for day in days), strict=True)
        together, its_seconds, its_queries = check([partition(DAYS, day) for day in days])
    if together != set().union(*verdicts):
        raise SystemExit("the verdicts differ")
    one_by_one = f"{sum(seconds):.1f} s in {sum(queries):,}"
    return f"{sum(seconds) / its_seconds:.1f}x ({its_seconds:.2f} s in {its_queries} queries against {one_by_one})"


BENCHMARKS = {"backfill": backfill}
