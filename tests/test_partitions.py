"""Partitions checked together must get the verdicts that each gets alone."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from case_table import CASES, NOW, select_rows
from one_table import on_t

from dq_checks.api import instant
from dq_checks.config import load_suite
from dq_checks.engines import Location
from dq_checks.engines.opening import connect
from dq_checks.expectations import find_kind
from dq_checks.partitions import Partition, Window
from dq_checks.planner import Planner
from dq_checks.runner import run

FIELDS = ("status", "failures", "rows_evaluated", "rows_failed", "rows_skipped", "groups_failed", "message")


def in_partitions(db, config, partitions, partitioned=("t",)):
    suite = load_suite(config)
    with connect(db) as engine:
        planner = Planner(engine)
        catalog = suite.catalog(
            engine, Location.of_key, instant(NOW), lambda key: {"": "part"} if key in partitioned else None
        )
        return run(suite.checks, catalog, planner, partitions), len(list(planner.history()))


def static(*keys):
    return [Partition(key, {"": key}) for key in keys]


def windows(first, length, number, zone="UTC"):
    edges = [(instant(first) + length * n).astimezone(ZoneInfo(zone)) for n in range(number + 1)]
    return [Partition(str(n), {"": Window(str(n), edges[n], edges[n + 1])}) for n in range(number)]


def summary(results):
    return [(r.partition, *(getattr(r, field) for field in FIELDS), len(r.sample)) for r in results]


def on_engines():
    """Spark takes a tenth of a second for a query, so it gets one failing case of each family of kinds."""
    cases = [case for case in CASES if case.title in ("passing", "failing", "nulls") or "group" in case.title]
    by_family = {find_kind(case.kind).__module__: case for case in reversed(cases) if case.title == "failing"}
    for case in cases:
        yield from (pytest.param(engine, case, id=f"{engine}-{case}") for engine in ("duckdb", "postgres"))
    for case in by_family.values():
        yield pytest.param("spark", case, id=f"spark-{case}", marks=pytest.mark.xdist_group("spark"))


@pytest.mark.parametrize(("warehouse", "case"), list(on_engines()), indirect=["warehouse"])
def test_every_kind_gives_each_partition_its_own_verdict(case, warehouse):
    db = warehouse.database
    for name, (columns, rows) in case.tables.items():
        parts = [
            f"select *, '{key}' part from ({select_rows(columns, own, warehouse.dialect)}) q"
            for key, own in (("a", rows), ("c", rows[:1]), ("z", rows))
        ]
        warehouse.create(name, " union all ".join(parts))
    partitions = static("a", "b", "c")
    for partitioned in (("t",), ("t", "other")) if "other" in case.tables else [("t",)]:
        alone = [in_partitions(db, case.config(), [partition], partitioned)[0][0] for partition in partitions]
        assert summary(in_partitions(db, case.config(), partitions, partitioned)[0]) == summary(alone)


def test_the_number_of_queries_does_not_grow_with_the_partitions(db):
    db.execute(
        "create table t as select date '2023-01-01' + range::int // 3 part, nullif(range % 7, 0) x from range(900)"
    )
    config = on_t(
        *({kind: {"column_name": "x"}} for kind in ("not_null", "unique", "not_constant")),
        {"accepted_values": {"column_name": "x", "values": [1]}},
        {"recency": {"field": "part", "datepart": "day", "interval": 0}},
    )
    few, many = (in_partitions(db, config, windows("2023-01-01", timedelta(1), number)) for number in (3, 365))
    assert few[1] == many[1]
    assert [result.status for result in many[0] if result.check == "part_recent"] == ["pass"] * 300 + ["fail"] * 65


@pytest.mark.parametrize(("scope", "failures"), [(None, [1, 1, 0]), ("partition", [0, 0, 0]), ("table", [2, 2, 2])])
def test_the_scope_of_uniqueness(db, scope, failures):
    db.execute("create table t as from (values ('a', 1), ('b', 1), ('c', 2), ('y', 3), ('z', 3)) v(part, x)")
    results, _ = in_partitions(db, on_t({"unique": {"column_name": "x", "scope": scope}}), static("a", "b", "c"))
    assert [result.failures for result in results] == failures


def test_a_key_that_is_repeated_nowhere_passes_in_its_partition(db):
    db.execute("create table t as from (values ('a', 1), ('b', 2)) v(part, x)")
    (result,), _ = in_partitions(db, on_t({"unique": {"column_name": "x"}}), static("a"))
    assert (result.status, result.failures, result.rows_failed) == ("pass", 0, 0)


def test_a_foreign_key_looks_in_the_whole_parent_and_a_count_in_the_matching_partition(db):
    db.execute(
        "create table t as select 'a' part, 1 x; create table u as select unnest(['a', 'b']) part, unnest([2, 1]) x"
    )
    config = on_t(
        {"relationships": {"column_name": "x", "to": "u", "field": "x"}}, {"equal_rowcount": {"compare_model": "u"}}
    )
    assert [r.status for r in in_partitions(db, config, static("a"), ("t", "u"))[0]] == ["pass", "pass"]
    assert [r.status for r in in_partitions(db, config, static("a"))[0]] == ["pass", "fail"]


@pytest.mark.parametrize(
    ("type", "rows"), [("timestamptz", [1, 1, 1, 1]), ("timestamp", [1, 2, 2, 1]), ("text", [1, 2, 2, 1])]
)
def test_hours_when_the_clocks_go_back(db, type, rows):
    db.execute("set timezone = 'America/New_York'")
    stored = "moment" if type == "timestamptz" else f"moment::timestamp::{type}"
    db.execute(
        f"create table t as select {stored} part from (select timestamptz '2023-11-05 04:30Z' + to_hours(range) moment from range(4))"
    )
    hours = windows("2023-11-05T04:00Z", timedelta(hours=1), 4, "America/New_York")
    results, _ = in_partitions(db, on_t({"expect_table_row_count_to_equal": {"value": 1}}), hours)
    assert [result.observed for result in results] == rows


def test_partition_values_and_now_can_be_used_in_sql(db):
    db.execute(
        "create table t as select timestamp '2020-01-01 12:00' + to_days(range::int) part, range::text k from range(2)"
    )
    config = on_t(
        {"expression_is_true": {"expression": "k = {partition_key} and part::date = current_date"}},
        {
            "expect_column_max_to_be_between": {
                "column_name": "part",
                "min_value": "{partition_start}",
                "max_value": "{partition_end}",
            }
        },
        {"expect_query_to_return_no_rows": {"query": "from {table} where k <> {partition_key}"}},
        {"expression_is_true": {"expression": "count(*) = 1 and {partition_key} <> ''", "name": "counted"}},
    )
    results, _ = in_partitions(db, config, windows("2020-01-01", timedelta(1), 3))
    assert [result.status for result in results] == [*["pass"] * 5, "warn", *["pass"] * 5, "fail"]


def test_a_bad_value_costs_only_its_own_partition_a_verdict(db):
    db.execute("create table t as select unnest(['a', 'b']) part, unnest(['1', 'x']) x")
    results, _ = in_partitions(db, on_t({"not_null": {"column_name": "x::int"}}), static("a", "b"))
    assert [result.status for result in results] == ["pass", "error"]


def test_the_sql_of_a_partition_reads_only_that_partition(db):
    db.execute("create table t as select unnest(['a', 'b']) part, unnest([8, 9]) x")
    results, _ = in_partitions(db, on_t({"accepted_range": {"column_name": "x", "max_value": 0}}), static("a", "b"))
    assert [(db.execute(r.sql).fetchall(), r.sample) for r in results] == [([(8,)], [{"x": 8}]), ([(9,)], [{"x": 9}])]


def test_now_is_the_clock_in_a_window_that_has_not_ended():
    (today,) = windows("2024-03-15", timedelta(1), 1)
    assert today.now(instant(NOW)) == datetime(2024, 3, 15, 15, tzinfo=UTC)
