"""Ten times the rows, under a memory limit."""

import tracemalloc
from functools import partial
from pathlib import Path

import duckdb

from benchmarks.timing import medians
from benchmarks.workloads import REFERENCE_SUITE, reference
from dq_checks import run_checks

MANY_GROUPS = {"expect_table_row_count_to_equal": {"value": 1, "group_by": "l_orderkey"}}


def under_limit(database: Path) -> float:
    """Python's peak in MB, on the reference suite and a check with over a million failing groups per scale."""
    with duckdb.connect(database, read_only=True, config={"memory_limit": "1GB"}) as connection:
        tracemalloc.start()
        report = run_checks([REFERENCE_SUITE, {"assets": [{"name": "lineitem", "checks": [MANY_GROUPS]}]}], connection)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    if report.counts["error"]:
        raise SystemExit([result.message for result in report.results if result.status == "error"])
    return peak / 2**20


def scaling() -> str:
    databases = [reference(scale).database for scale in (1, 10)]
    one, ten = medians(*(partial(run_checks, REFERENCE_SUITE, database) for database in databases), rounds=5)
    peaks = " and ".join(f"{under_limit(database):.1f} MB" for database in databases)
    return (
        f"{ten / one:.1f}x the time for 10x the rows ({ten:.2f} s); under 1 GB both complete, Python peaking at {peaks}"
    )


BENCHMARKS = {"scaling": scaling}
