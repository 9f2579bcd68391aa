"""Large inputs, each beside one a tenth of its size: linear cost shows as a ratio of about 10 or less."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

import duckdb

from benchmarks.timing import medians
from benchmarks.workloads import HOME
from dq_checks import run_checks

Shape = Callable[[int], tuple[str, list[Any]]]


def checks(size: int) -> tuple[str, list[Any]]:
    return "select 0 x", [
        {"accepted_range": {"column_name": "x", "max_value": n, "name": f"c{n}"}} for n in range(size)
    ]


def columns(size: int) -> tuple[str, list[Any]]:
    query = f"select {', '.join(f'range c{n}' for n in range(size))} from range(1000)"
    return query, [{kind: {"column_name": f"c{n}"}} for n in range(size) for kind in ("not_null", "not_constant")]


def set_members(size: int) -> tuple[str, list[Any]]:
    return f"select 'v' || range x from range({size + 1})", [
        {"accepted_values": {"column_name": "x", "values": [f"v{n}" for n in range(size)]}}
    ]


def failing_groups(size: int) -> tuple[str, list[Any]]:
    return f"select range x from range({size})", [{"expect_table_row_count_to_equal": {"value": 2, "group_by": "x"}}]


def seconds(shape: Shape, size: int) -> float:
    query, entries = shape(size)
    config = HOME / "limits.yml"
    config.write_text(json.dumps({"assets": [{"name": "t", "checks": entries}]}))
    with duckdb.connect() as connection:
        connection.execute(f"create table t as {query}")
        return medians(partial(run_checks, config, connection), rounds=1)[0]


def limits() -> str:
    lines = []
    for shape, size in ((checks, 50_000), (columns, 2000), (set_members, 100_000), (failing_groups, 1_000_000)):
        small, large = seconds(shape, size // 10), seconds(shape, size)
        lines.append(f"\n  {size:,} {shape.__name__}: {large:.2f} s, {large / small:.1f}x a tenth of them")
    return "".join(lines)


BENCHMARKS = {"limits": limits}
