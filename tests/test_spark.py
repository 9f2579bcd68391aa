import json
import os
import signal
import subprocess
import sys
import threading
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import dagster as dg
import pytest
from case_table import select_rows
from one_table import not_null, on_t, statuses
from spark_session import is_installed
from test_partitions import in_partitions, static, windows
from warehouses import require

from dq_checks import build_asset_checks, profile, run_checks
from dq_checks.api import instant
from dq_checks.config import load_suite
from dq_checks.engines import Location
from dq_checks.engines.opening import connect
from dq_checks.errors import CheckError
from dq_checks.planner import Planner
from dq_checks.runner import run
from dq_checks.sql import Sql

pytestmark = pytest.mark.xdist_group("spark")


@pytest.fixture
def session(spark_warehouse):
    return spark_warehouse.database


@pytest.fixture
def make(spark_warehouse):
    return lambda query: spark_warehouse.create("t", query)


ON_A_CLUSTER = """
import json, sys
from spark_session import spark_session
from dq_checks import run_checks

folder = sys.argv[1]
with spark_session(f"{folder}/warehouse", "local-cluster[2,1,2048]") as spark:
    spark.sql("select id, nullif(id % 100, 0) x from range(0, 1000, 1, 4)").write.saveAsTable("stored")
    spark.sql("create view shown as select * from stored")
    checks = [{"not_null": {"column_name": "x"}}, {"unique": {"column_name": "id"}}]
    path = {"name": "files", "table": f'parquet."{folder}/warehouse/stored"', "checks": checks}
    results = run_checks({"assets": [{"name": ["stored", "shown"], "checks": checks}, path]}, spark).results
    executors = spark.sparkContext._jsc.sc().getExecutorIds().size()
    print(json.dumps([executors, sorted([r.asset, r.status, r.failures] for r in results)]))
"""


def test_a_table_a_view_and_a_path_on_separate_executors(tmp_path):
    require(is_installed(), "Spark, or Java,")
    import pyspark

    # Workers keep their files below SPARK_HOME, which should not be the installed package.
    home = tmp_path / "home"
    home.mkdir()
    for name in ("bin", "jars", "python"):
        (home / name).symlink_to(Path(pyspark.__file__).parent / name)
    tests = Path(__file__).parent
    settings = {"SPARK_HOME": str(home), "SPARK_SCALA_VERSION": "2.13", "PYTHONPATH": f"{tests}:{tests.parent}"}
    command = [sys.executable, "-c", ON_A_CLUSTER, tmp_path]
    done = subprocess.run(command, env=os.environ | settings, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr[-3000:]
    executors, results = json.loads(done.stdout.splitlines()[-1])
    assert executors == 2
    assert results == [[a, *verdict] for a in ("files", "shown", "stored") for verdict in (["fail", 10], ["pass", 0])]


@pytest.mark.parametrize(("days", "rows"), [(1, 61_000), (2, 10)], ids=["one large partition", "a backfill"])
def test_a_partition_opens_only_its_own_files(session, tmp_path, days, rows):
    query = f"select date '2024-01-01' + int(id % 3) part, nullif(id % 5, 0) x from range({rows * 3})"
    session.sql(query).write.partitionBy("part").parquet(str(tmp_path / "t"))
    for file in (tmp_path / "t/part=2024-01-03").glob("*.parquet"):
        file.write_bytes(b"not Parquet")
    checks = [not_null("x"), not_null("x", where="x > 1", name="some"), {"unique": {"column_name": "x"}}]
    checks[2]["unique"]["scope"] = "partition"
    checks.append({"expect_column_median_to_be_between": {"column_name": "x", "min_value": 1}})
    config = on_t(*checks, table=f'parquet."{tmp_path}/t"')
    session.sparkContext.setJobGroup(tmp_path.name, "")

    results, _ = in_partitions(session, config, windows("2024-01-01", timedelta(1), days))

    assert sorted(result.status for result in results) == ["fail"] * 2 * days + ["pass"] * 2 * days
    # A shared query that failed would have been split, and given the same verdicts.
    tracker = session.sparkContext.statusTracker()
    jobs = [tracker.getJobInfo(job).status for job in tracker.getJobIdsForGroup(tmp_path.name)]
    assert jobs and "FAILED" not in jobs
    (corrupt,), _ = in_partitions(session, on_t(checks[0], table=f'parquet."{tmp_path}/t"'), static("2024-01-03"))
    assert corrupt.status == "error"


def as_if_large(session, *checks):
    suite = load_suite(on_t(*checks))
    with connect(session) as engine:
        planner = Planner(engine, large_table_rows=0)
        results = run(suite.checks, suite.catalog(engine, Location.of_key, instant(None)), planner)
    return results, [sent.strategy for sent, _ in planner.history() if sent.strategy not in ("survey", "sample")]


@pytest.mark.parametrize(
    "keys",
    [
        "id - 100",
        "tinyint(id - 100)",
        "if(id < 100, 9223372036854775807 - id, id - 101 - 9223372036854775807)",
        "id div 9 - 7, id % 9",
        "nullif(id div 9, 0), nullif(id % 9, 0)",
        "id % 70, string(id div 70)",
        ", ".join(f"shiftright(id, {bit}) & 1" for bit in range(8)),
    ],
)
@pytest.mark.parametrize("repeated", [0, 2])
def test_integer_keys_are_proved_unique_only_if_they_are(session, make, keys, repeated):
    ids = f"select id from range(200) union all select id * 199 from range({repeated})"
    rows = session.sql(f"select {keys} from ({ids})")
    names = [f"k{position}" for position in range(len(rows.columns))]
    rows.toDF(*names).createOrReplaceTempView("t")

    (result,), used = as_if_large(session, {"unique_combination_of_columns": {"combination_of_columns": names}})

    assert (result.failures, result.rows_failed) == (repeated, 2 * repeated)
    assert used.count("key words") == 1
    assert len(used) == (3 if repeated else 2)


def test_few_valued_columns_are_grouped_in_one_scan(session, make):
    make("select id % 3 a, nullif(id % 10, 0) b from range(1, 701)")
    kinds = [f"expect_column_{name}_to_be_between" for name in ("median", "unique_value_count")]
    results, used = as_if_large(session, *({kind: {"column_name": c, "min_value": 0}} for c in "ab" for kind in kinds))
    assert [result.observed for result in results] == [1, 3, 5, 9]
    assert used.count("value groups") == 1


def test_a_profile_is_that_of_duckdb(session, make, db):
    query = """
        select n id, nullif(n % 7, 0) few, cast((n * 37) % 1000 / 8.0 as decimal(9, 3)) d, 'v' || n % 5 s,
            cast(n % 100 as double) f, date '2024-01-01' + cast(n % 400 as int) as on_day, n % 3 = 0 b
        from range(1, 500) g(n)
    """
    make(query)
    db.execute(f"create table t as {query}")

    def metrics(database):
        columns = profile(database, "t").tables["t"]["columns"]
        found = {(name, key): value for name, own in columns.items() for key, value in own.items()}
        return {key: round(v, 6) if isinstance(v, float) else v for key, v in found.items() if key[1] != "schema_type"}

    assert metrics(session) == metrics(db)


def test_through_dagsters_resource(session, make):
    from dagster_pyspark import PySparkResource

    @dg.asset
    def t(pyspark: PySparkResource) -> None:
        pyspark.spark_session.sql("select 1 x, int(null) y").createOrReplaceTempView("t")

    checks = build_asset_checks(on_t(not_null("x"), not_null("y", blocking=False)), [t], storage="pyspark")
    defs = dg.Definitions(assets=[t], asset_checks=checks, resources={"pyspark": PySparkResource(spark_config={})})
    evaluations = defs.resolve_implicit_global_asset_job_def().execute_in_process().get_asset_check_evaluations()
    assert {e.check_name: e.metadata["status"].value for e in evaluations} == {
        "x_not_null": "pass",
        "y_not_null": "fail",
    }


ENDLESS = {"expect_query_to_return_no_rows": {"query": "select id from range(100000000000) where hash(id) / 3 = 0.1"}}


def test_an_interrupt_stops_the_job(session, make):
    make("select 1 x")
    before = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    timer = threading.Timer(3, signal.pthread_kill, [threading.get_ident(), signal.SIGUSR1])
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            run_checks(on_t(ENDLESS), session, query_timeout=120)
    finally:
        timer.cancel()
        signal.signal(signal.SIGUSR1, before)
    # The session has one core, so this needs the endless job to have ended.
    assert [result.status for result in run_checks(on_t(not_null("x")), session, query_timeout=60).results] == ["pass"]


def test_a_query_that_takes_too_long_is_stopped(session, make):
    make("select 1 x")
    slow, quick = run_checks(on_t(ENDLESS, not_null("x")), session, query_timeout=5).results
    assert (slow.status, quick.status) == ("error", "pass")
    assert "stopped after 5 seconds" in slow.message


def test_a_failing_query_costs_no_other_check_its_verdict_and_shows_no_hidden_value(session, make):
    make("select 'secret' x")
    config = on_t(not_null("x"), not_null("int(x)", name="cast"), not_null("x", where="nope(x)", name="unknown"))
    results = run_checks(config, session, hide_values=True).results
    assert [result.status for result in results] == ["pass", "error", "error"]
    assert "secret" not in str(results)


def test_the_sessions_settings_change_no_verdict_and_are_restored(session, make):
    make("select 'x' x")
    own = {"spark.sql.ansi.enabled": "false", "spark.sql.session.timeZone": "Asia/Tokyo"}
    for name, value in own.items():
        session.conf.set(name, value)
    try:
        before = session.conf.getAll
        assert statuses(on_t(not_null("int(x)", timezone="Europe/Paris")), session) == ["error"]
        assert session.conf.getAll == before
    finally:
        session.conf.unset("spark.sql.ansi.enabled")


@pytest.mark.parametrize(
    "text", ["drop view t", "select 1); drop view t; (select 1", "with q as (select 1) insert into t select * from q"]
)
def test_only_a_select_runs(session, make, text):
    make("select 1 x")
    with connect(session) as engine, pytest.raises(CheckError, match="PARSE_SYNTAX_ERROR"):
        engine.fetch(Sql(text))
    assert session.catalog.tableExists("t")


def test_what_is_missing_is_named(session, make, tmp_path):
    make("select 1 x")
    session.table("t").createOrReplaceTempView("other")
    places = ("othr", f'parquet."{tmp_path}/none"')
    table, path = (run_checks(on_t(not_null("x"), table=place), session).results[0].message for place in places)
    assert "there is no table 'othr'" in table and "'other'" in table
    assert "there are no files at" in path


def test_odd_names_odd_text_and_large_sums(session, make):
    make("select 9223372036854775807 `a``b.c`, 1 x from range(2)")
    total = {"expect_column_sum_to_be_between": {"column_name": "a`b.c", "min_value": 0}}
    assert run_checks(on_t(total), session).results[0].observed == 2 * (2**63 - 1)
    with connect(session) as engine:
        text = "it's \\n \\ \\% \0 ${env:HOME} :name ?"
        assert engine.fetch(Sql("SELECT ", engine.dialect.string(text))) == [(text,)]


def test_times_do_not_depend_on_the_zone_of_the_machine(session, monkeypatch):
    query = Sql("SELECT timestamp '2023-11-05 06:30:00Z', timestamp_ntz '2023-03-12 02:30:00'")
    try:
        with monkeypatch.context() as patch, connect(session) as engine:
            patch.setenv("TZ", "America/New_York")
            time.tzset()
            found = engine.fetch(query)
    finally:
        time.tzset()
    assert found == [(datetime(2023, 11, 5, 6, 30, tzinfo=UTC), datetime(2023, 3, 12, 2, 30))]


def test_a_regex_means_what_it_means_on_duckdb(session, make, db):
    rows = ["a", "a\n", "A", "é", "É", "٣", "\x0b", "\r", "a b", "a&b", "[", "x\\y"]
    regexes = [r"^a$", r"^.$", r"(?s)^.+$", r"(?m)a$", r"(?i)é", r"\d", r"^\w$", r"\s", r"^[\S]$", r"\v", r"a\b"]
    regexes += [r"[a&&b]", r"[[]", r"^[[:space:]]$", r"\p{Lu}", r"\\", r"\x{e9}"]
    make(" union all ".join(f"select string(unhex('{row.encode().hex()}')) x" for row in rows))
    db.execute(f"create table t as {select_rows({'x': 'text'}, rows)}")
    kind = "expect_column_values_to_match_regex"
    config = on_t(
        *({kind: {"column_name": "x", "regex": r, "name": f"r{n}", "sample": 0}} for n, r in enumerate(regexes))
    )
    ours, theirs = ([result.failures for result in run_checks(config, d).results] for d in (session, db))
    assert dict(zip(regexes, ours, strict=True)) == dict(zip(regexes, theirs, strict=True))
    refused = run_checks(on_t({kind: {"column_name": "x", "regex": r"\p{Greek}"}}), session).results[0]
    assert "is not supported on Spark" in refused.message


def test_a_quantile_of_dates_is_refused_by_name(session, make):
    make("select date '2024-01-01' x")
    median = {"expect_column_median_to_be_between": {"column_name": "x", "min_value": "2020-01-01"}}
    (result,) = run_checks(on_t(median), session).results
    assert result.status == "error" and "a quantile of date is not supported on Spark" in result.message


def test_a_telling_name_within_a_nested_column_hides_its_values(session, make):
    make("select int(null) x, named_struct('email', 'ann@example.org') one, array(one) many")
    query = {"expect_query_to_return_no_rows": {"query": "select one, many from {table}"}}
    (result,) = run_checks(on_t(query), session).results
    assert result.status == "fail"
    assert "ann@" not in str(result)
