"""An exact profile beside DuckDB's approximate SUMMARIZE."""

import duckdb

from benchmarks.timing import medians
from benchmarks.workloads import reference
from dq_checks import profile


def profiling() -> str:
    database = reference().database

    def summarize() -> None:
        with duckdb.connect(database, read_only=True) as connection:
            connection.execute("summarize lineitem").fetchall()

    ours, theirs = medians(lambda: profile(database, "lineitem"), summarize, rounds=3)
    return f"{theirs / ours:.1f}x ({ours:.2f} s against {theirs:.2f} s)"


BENCHMARKS = {"profile": profiling}
