"""Every strategy must give the answers of the plain plan, which sends one query for each measure."""

import math
import os
from datetime import UTC, date, datetime
from decimal import Decimal

import duckdb
import pytest
from case_table import CASES, NOW, select_rows
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dq_checks import run_checks
from dq_checks.api import instant
from dq_checks.config import load_suite
from dq_checks.engines import Location, Strategy
from dq_checks.engines.duckdb import DuckDB
from dq_checks.planner import Planner
from dq_checks.runner import run

SHARED = {Strategy.SHARED_SCAN}
PORTABLE = frozenset(Strategy) - {Strategy.KEY_WORDS}  # which has Spark's SQL, and its test there
PLANS = [
    SHARED,
    *(SHARED | {Strategy.KEEPING, one} for one in sorted(PORTABLE - {Strategy.JOINT_GROUPS})),
    DuckDB.strategies,
    PORTABLE,
]
EXTREME = [-(2**63), 2**63 - 1, 2**53 + 1]
VALUES = {
    "i bigint": st.integers(-3, 40),
    "j tinyint": st.sampled_from([-128, 0, 1, 127]),
    "big bigint": st.sampled_from([0, 1, *EXTREME]),
    "d decimal(9, 2)": st.sampled_from([Decimal("0.10"), Decimal("0.25"), Decimal("-7.00"), Decimal("9999999.99")]),
    "f double": st.sampled_from([0.0, -0.0, 0.5, 2.0, math.nan, math.inf]),
    "s text": st.sampled_from(["", "a", "A", "é", "1", "a longer text than twelve bytes"]),
    "c text collate nocase": st.sampled_from(["a", "A", "b"]),
    "day date": st.sampled_from([date(2024, 3, 14), date(2024, 3, 15), date(2001, 1, 1)]),
}
COLUMNS = [definition.split()[0] for definition in VALUES]
NUMBERS = ["i", "j", "big", "d", "f"]

tables = st.booleans().flatmap(
    lambda with_nulls: st.lists(st.tuples(*(st.none() | v if with_nulls else v for v in VALUES.values())), max_size=9)
)


def kind(name, columns=COLUMNS, **arguments):
    optional = {"where": st.sampled_from(["i > 5", "s::int > 0", "false"]), "group_by": st.just("j")}
    options = st.just({}) | st.just({}) | st.fixed_dictionaries({}, optional=optional)
    own = st.fixed_dictionaries(({"column_name": st.sampled_from(columns)} if columns else {}) | arguments)
    return st.builds(lambda own, options: {name: own | options}, own, options)


BOUNDS = {"min_value": st.sampled_from([0, 0.25, -9]), "max_value": st.sampled_from([1, 30, 2**63 - 1])}
KEYS = st.lists(st.sampled_from(COLUMNS), min_size=1, max_size=3, unique=True)
checks = st.one_of(
    kind("not_null"),
    kind("unique", nulls=st.sampled_from(["skip", "fail"])),
    kind("expect_compound_columns_to_be_unique", None, column_list=KEYS),
    kind("unique_combination_of_columns", None, combination_of_columns=KEYS),
    kind(
        "relationships",
        ["i", "j", "big", "s"],
        to=st.just("u"),
        field=st.sampled_from(["i", "j", "big"]),
        nulls=st.sampled_from(["skip", "fail"]),
    ),
    kind("accepted_values", ["i", "d", "f", "s", "c"], values=st.just([0, 1, "0.25"])),
    kind("expect_column_values_to_match_regex", regex=st.sampled_from(["^a", "^-?0", "("])),
    kind("expect_column_value_lengths_to_be_between", **BOUNDS),
    kind(
        "expect_column_quantile_values_to_be_between", NUMBERS, quantile=st.sampled_from([0, 0.05, 0.33, 1]), **BOUNDS
    ),
    kind("expect_row_values_to_have_recent_data", ["day"], datepart=st.just("day"), interval=st.just(0)),
    *(
        kind(f"expect_column_{name}_to_be_between", NUMBERS, **BOUNDS)
        for name in ("values", "min", "max", "sum", "mean", "median")
    ),
    *(
        kind(f"expect_column_{name}_to_be_between", **BOUNDS)
        for name in ("unique_value_count", "proportion_of_unique_values")
    ),
)


def answers(connection, config, strategies, now=NOW):
    suite = load_suite(config)
    with DuckDB.borrow(connection) as engine:
        engine.strategies = PORTABLE  # also those that pay only on other engines
        planner = Planner(engine, strategies, large_table_rows=0)
        results = run(suite.checks, suite.catalog(engine, Location.of_key, instant(now)), planner)
        used = {sent.strategy for sent, _ in planner.history()}
    fields = ("status", "failures", "observed", "rows_evaluated", "rows_failed", "rows_skipped", "groups_failed")
    return [(r.check, *(exactly(getattr(r, field)) for field in fields), len(r.sample)) for r in results], used


def exactly(value):
    return "NaN" if value != value else value


@settings(
    max_examples=int(os.environ.get("EXAMPLES", 60)),
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(
    tables,
    tables,
    st.lists(checks, min_size=3, max_size=10),
    st.sampled_from(["stored", "streamed", "computed"]),
    st.booleans(),
)
def test_every_plan_agrees_on_random_tables_and_suites(rows, parents, entries, cost, is_sorted):
    with duckdb.connect() as connection:
        for name, content in (("base", rows), ("u", [*parents, *rows[1:]])):
            connection.execute(f"create table {name} ({', '.join(VALUES)})")
            for row in sorted(content, key=lambda row: row[0] or 0) if is_sorted else content:
                connection.execute(f"insert into {name} values ({', '.join('?' * len(row))})", row)
        ending = {
            "stored": "",
            "streamed": "where j is distinct from 1",
            "computed": "qualify row_number() over () > 0",
        }
        connection.execute(f"create view t as from base {ending[cost]}")
        config = {"assets": [{"name": "t", "checks": entries}]}
        expected, _ = answers(connection, config, set())
        for plan in PLANS:
            assert answers(connection, config, plan)[0] == expected, plan


@pytest.mark.parametrize("case", [case for case in CASES if case.title in ("failing", "nulls", "empty")], ids=str)
def test_the_fastest_plan_agrees_on_every_kind(case, db):
    for name, (columns, rows) in case.tables.items():
        db.execute(f"create table {name} as {select_rows(columns, rows)}")
    assert answers(db, case.config(), DuckDB.strategies)[0] == answers(db, case.config(), set())[0]


@pytest.mark.parametrize(
    ("strategy", "values", "entry"),
    [
        (Strategy.OWN_FILTERS, "[1, 2]", {"accepted_range": {"max_value": 1}}),
        (Strategy.VALUE_GROUPS, "['a', 'a', 'b']", {"expect_column_values_to_match_regex": {"regex": "a"}}),
        (Strategy.VALUE_GROUPS, "[1, 1, 2, 9]", {"expect_column_median_to_be_between": {"min_value": 2}}),
        (Strategy.ASCENDING_KEYS, "['a', 'b']", "unique"),
        (Strategy.KEY_NUMBERS, "['b', 'a']", "unique"),
        (Strategy.KEY_BITMAPS, "[2, 1]", "unique"),
        (Strategy.KEY_BITMAPS, "range(0, 500000, 5000)", {"relationships": {"to": "t", "field": "x"}}),
        (Strategy.KEY_BITMAPS, "range(-500000, 500000, 1000)", "not_constant"),
        (Strategy.KEY_HASHES, "['b', 'a', 'b']", "unique"),
        (Strategy.KEEPING, "[1, 1]", "unique"),
    ],
)
def test_each_strategy_is_really_used(db, strategy, values, entry):
    db.execute(f"create table t as select unnest({values}) x")
    config = {"assets": [{"name": "t", "columns": [{"name": "x", "checks": [entry]}]}]}
    found, used = answers(db, config, DuckDB.strategies | {strategy})
    assert (strategy.value in used, "plain" in used) == (True, False)
    assert found == answers(db, config, set())[0]
    assert db.execute("select count(*) from duckdb_tables() where temporary").fetchone() == (0,)


def test_few_valued_columns_are_grouped_in_one_scan(postgres_warehouse):
    postgres_warehouse.create("t", "select n % 3 a, nullif(n % 10, 0) b from generate_series(1, 70000) g(n)")
    checks = [{f"expect_column_{name}_to_be_between": {"min_value": 0}} for name in ("median", "unique_value_count")]
    config = {"assets": [{"name": "t", "columns": [{"name": ["a", "b"], "checks": checks}]}]}
    report = run_checks(config, postgres_warehouse.database)
    assert [result.observed for result in report.results] == [1, 3, 5, 9]
    assert [query.strategy for query in report.queries].count("value groups") == 1


def many_checks(number):
    entries = [{"accepted_range": {"max_value": n * 7, "where": f"x <> {n}", "name": f"c{n}"}} for n in range(number)]
    return {"assets": [{"name": "t", "columns": [{"name": "x", "checks": entries}]}]}


def test_a_small_table_gets_one_scan(db):
    db.execute("create table t as select 0 x")
    assert [query.strategy for query in run_checks(many_checks(40), db).queries] == ["survey", "shared scan"]


def test_a_costly_view_is_worked_out_once_samples_included(db):
    db.execute("create sequence reads; create view t as select sum(range) + 0 * nextval('reads') x from range(99)")
    assert run_checks(many_checks(40), db).counts["fail"] == 40
    assert db.execute("select currval('reads')").fetchone() == (1,)


def test_a_large_file_is_not_read_once_for_each_check(db, tmp_path):
    db.execute(f"copy (select range % 1 x from range(100000)) to '{tmp_path / 't.parquet'}'")
    assert [query.strategy for query in run_checks(many_checks(40), tmp_path).queries] == ["survey", "shared scan"]


def test_queries_side_by_side_see_the_checks_time_zone(tmp_path):
    with duckdb.connect(tmp_path / "db") as connection:
        connection.execute(
            "create table t as select range i, ? x from range(100000)", [datetime(2024, 1, 1, 20, tzinfo=UTC)]
        )
    entries = [{"expression_is_true": {"expression": f"day(x) = 2 or i < -{n}", "name": f"c{n}"}} for n in range(200)]
    config = {"assets": [{"name": "t", "defaults": {"timezone": "Asia/Tokyo"}, "checks": entries}]}
    assert run_checks(config, tmp_path / "db").counts == {"pass": 200}
