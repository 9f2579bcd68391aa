import threading
import time

import dagster as dg
import duckdb
import psycopg
import pytest
from case_table import select_rows
from dagster_duckdb import DuckDBResource
from one_table import not_null, on_t, statuses
from postgres_server import PASSWORD, postgres_server
from typer.testing import CliRunner

from dq_checks import ConfigError, DatabaseError, PostgresResource, build_asset_checks, profile, run_checks
from dq_checks.cli import app


@pytest.fixture
def pg(postgres_warehouse):
    return postgres_warehouse.database


def when_asleep(pg, action):
    """Acts from another session while a check's query is in pg_sleep."""

    def wait():
        while not pg.execute("select 1 from pg_stat_activity where wait_event = 'PgSleep'").fetchall():
            time.sleep(0.01)
        action()

    thread = threading.Thread(target=wait, daemon=True)
    thread.start()
    return thread


def test_all_checks_see_one_snapshot_also_after_an_error(pg, postgres_url):
    pg.execute("create table t as select 1 x")
    thread = when_asleep(pg, lambda: pg.execute("insert into t values (1)"))
    slow = not_null("x / 0", where="(select count(*) from pg_sleep(0.3)) = 1")
    assert statuses(on_t(slow, {"unique": {"column_name": "x"}}), postgres_url) == ["error", "pass"]
    thread.join()
    assert statuses(on_t({"unique": {"column_name": "x"}}), postgres_url) == ["fail"]


def test_a_check_cannot_write_and_the_callers_connection_is_left_as_it_was(pg):
    pg.execute("create table t as select 1 x; create sequence s; set timezone = 'Asia/Tokyo'")
    pg.execute("create function counted() returns bigint language sql return nextval('s')")
    writes = not_null("x", where="counted() > 0")
    (result,) = run_checks(on_t(writes), pg).results
    assert "read-only transaction" in result.message
    with pg.transaction():
        pg.execute("insert into t values (null)")
        assert statuses(on_t(not_null("x"), writes), pg) == ["fail", "error"]
        pg.execute("insert into t values (2)")
    assert pg.execute("select count(*), current_setting('TimeZone') from t").fetchall() == [(3, "Asia/Tokyo")]


def test_a_timeout(pg):
    pg.execute("create table t as select 1 x")
    config = on_t(not_null("x", where="(select count(*) from pg_sleep(600)) = 1"), not_null("x"))
    assert statuses(config, pg, query_timeout=0.3) == ["error", "pass"]


def test_a_missing_grant_is_named_and_costs_only_its_own_checks(pg, postgres_url):
    pg.execute("create table t as select 1 x, 1 y; drop role if exists reader; create role reader login password 'r'")
    pg.execute("grant usage on schema public to reader; grant select (x) on t to reader")
    allowed, denied = run_checks(
        on_t(not_null("x"), not_null("y")), postgres_url.replace(f"dq:{PASSWORD}", "reader:r")
    ).results
    assert (allowed.status, denied.message) == ("pass", "Could not be evaluated: permission denied for table t")


def test_no_check_passes_once_the_server_has_stopped(postgres_url):
    with postgres_server() as (url, stop), psycopg.connect(url, autocommit=True) as connection:
        connection.execute("create table t as select 1 x")
        when_asleep(connection, stop)
        results = run_checks(
            on_t(not_null("x", where="(select count(*) from pg_sleep(600)) = 1"), {"unique": {"column_name": "x"}}), url
        ).results
        assert {result.message for result in results} == {
            "Could not be evaluated: the connection to PostgreSQL was lost"
        }
        with pytest.raises(DatabaseError, match="cannot connect"):
            run_checks(on_t(not_null("x")), url)


@pytest.mark.parametrize(
    "password", ["planted-wrong", "planted@wrong", "planted/wrong", "planted%zz", "plan ted[planted", "1/planted"]
)
@pytest.mark.parametrize("scheme", ["postgresql", "postgresql+psycopg", "mysql"])
def test_a_password_is_in_no_message(postgres_url, write, scheme, password):
    url = postgres_url.replace(PASSWORD, password).replace("postgresql", scheme)
    done = CliRunner().invoke(app, ["check", str(write(str(on_t(not_null("x"))))), "--database", url])
    assert (done.exit_code, "planted" in done.output, "wrong" in done.output) == (2, False, False), done.output


def test_more_measures_than_a_query_has_columns(pg):
    names = [f"c{number}" for number in range(900)]
    pg.execute(f"create table t as select {', '.join(f'1 {name}' for name in names)}")
    config = on_t(
        columns=[{"name": names, "checks": ["not_null", {"expect_column_max_to_be_between": {"max_value": 0}}]}]
    )
    assert run_checks(config, pg).counts == {"pass": 900, "fail": 900}


def test_names_and_types_of_its_own(pg):
    pg.execute("""
        create type mood as enum ('up', 'down');
        create table T as select 'down'::mood "Mood", 'NaN'::numeric n, 0.15::numeric m, gen_random_uuid() u, '{}'::json j, true b
    """)
    config = on_t(
        {"accepted_values": {"column_name": "mood", "values": ["down", "sideways"]}},
        {"accepted_range": {"column_name": "n", "min_value": 0}},
        {"expect_column_mean_to_be_between": {"column_name": "n", "min_value": 0}},
        {"expect_column_median_to_be_between": {"column_name": "m", "min_value": 0.15, "max_value": 0.15}},
        {"functional_dependency": {"column_name": "m", "determines": ["u", "b"]}},
        {"expect_column_values_to_be_of_type": {"column_name": "m", "column_type": "decimal"}},
        "profile",
        table="T",
    )
    assert statuses(config, pg) == ["pass", "fail", "fail", "pass", "pass", "pass", "pass"]


TEXTS = ["", "a", "A b", "é", "É", "٣", "a\nb", "a\n", "x_1", "a]", "a.b", "\\", "a&b", "1-2", "\t"]


@pytest.mark.parametrize("flags", ["", "i", "m", "s"])
def test_regexes_mean_what_they_mean_on_duckdb(warehouse, db, flags):
    regexes = [
        r"^\w+$",
        r"\d",
        r"^\D$",
        r"\bb",
        r"a.b",
        r"a$",
        r"^b",
        r"[^a]$",
        r"[]a]",
        r"[\d\s]",
        r"é",
        r"\\",
        r"\x{e9}",
        r"\Qa.\E",
    ]
    regexes += [r"[[:alpha:]]$", r"(?i)^A", r"(?P<n>a)\z", r"[a&&b]", r"^[.$]", r"a+?\n", r"(?:a|x)_"]
    regexes += [r"\141", r"[\012]", *(f"^[[:{name}:]]+$" for name in ("ascii", "graph", "print")), "[[:cntrl:]]"]
    regexes += [r"^[a-z\s-_]+$", r"^[\w-.]+$", r"[\W]", r"^[^\W_]+$", r"^[\S]$", r"^[\D-]$"]
    rows = select_rows({"x": "text"}, TEXTS, warehouse.dialect)
    warehouse.create("t", rows)
    config = on_t(
        *({"expect_column_values_to_match_regex": {"column_name": "x", "regex": r, "flags": flags}} for r in regexes)
    )
    found = run_checks(config, warehouse.database).results
    with duckdb.connect() as reference:
        pattern = f"(?{flags})" * bool(flags)
        misses = [
            reference.execute(
                "select count(*) from unnest(?) v(x) where not regexp_matches(x, ?)", [TEXTS, pattern + r]
            ).fetchone()[0]
            for r in regexes
        ]
    assert dict(zip(regexes, (result.failures for result in found), strict=True)) == dict(
        zip(regexes, misses, strict=True)
    )


@pytest.mark.parametrize("part", ["(?i)", "(?i:", "(?x)", "[:^alpha:]", "[:<:]"])
def test_a_regex_that_cannot_be_respelled_is_refused_by_name(pg, part):
    pg.execute("create table t as select 'a' x")
    regex = f"a[{part}]" if part[0] == "[" else f"a{part}"
    (result,) = run_checks(
        on_t({"expect_column_values_to_match_regex": {"column_name": "x", "regex": regex}}), pg
    ).results
    assert f"'{part}' in a regex is not supported on PostgreSQL" in result.message


def test_a_large_table_has_the_profile_and_the_verdicts_that_it_has_on_duckdb(pg, db):
    query = """
        create table t as select n id, nullif(n % 7, 0) few, cast((n * 37) % 1000 / 8.0 as decimal(9, 3)) d, 'v' || n % 5 s,
            cast(n % 100 as double precision) f, date '2024-01-01' + cast(n % 400 as int) "day", n % 3 = 0 b
        from generate_series(1, 70000) g(n)
    """
    checks = [
        "unique",
        {"expect_column_median_to_be_between": {"min_value": 4}},
        {"expect_column_values_to_match_regex": {"regex": "1"}},
        "not_constant",
    ]
    found = []
    for database in (db, pg):
        database.execute(query)
        results = run_checks(on_t(columns=[{"name": ["id", "few", "d"], "checks": checks}]), database).results
        columns = profile(database).tables["t"]["columns"]
        metrics = {
            (n, k): round(v, 6) if isinstance(v, float) else v
            for n, c in columns.items()
            for k, v in c.items()
            if k != "schema_type"
        }
        found.append(([(result.status, result.failures, result.observed) for result in results], metrics))
    assert found[0][0] == found[1][0]
    assert found[0][1] == found[1][1]


@pytest.mark.parametrize("keys", [["a", "b"], ["a", "b", "c"], ["s"], ["d", "b"]])
@pytest.mark.parametrize(("last", "failures"), [(70_000, 0), (20_000, 1)])
def test_one_late_repeat_among_keys_out_of_order(pg, keys, last, failures):
    pg.execute(f"""
        create table t as select -n / 2 a, n % 2 b, 7 c, 'k' || -n s, round(-n / 2, scale) d
        from (select n, 0 scale from generate_series(0, 69999) g(n) union all select {last}, 2) g
    """)
    (result,) = run_checks(on_t({"unique_combination_of_columns": {"combination_of_columns": keys}}), pg).results
    assert result.failures == failures


class Mine(dg.ConfigurableResource):
    address: str

    def get_connection(self):
        return psycopg.connect(self.address)


def test_assets_on_different_engines_in_dagster(pg, postgres_url, tmp_path):
    pg.execute("create table t as select null::int x; create table u as select 1 x")
    with duckdb.connect(tmp_path / "d.duckdb") as connection:
        connection.execute("create table d as select 1 x")
    resources = {
        "pg": PostgresResource(url=postgres_url),
        "mine": Mine(address=postgres_url),
        "duck": DuckDBResource(database=str(tmp_path / "d.duckdb")),
    }
    assets, across = (
        [dg.AssetSpec(name) for name in "tud"],
        {"relationships": {"column_name": "x", "to": "t", "field": "x", "severity": "warn"}},
    )
    listed = [
        {"name": "t", "checks": [not_null("x", blocking=False)]},
        {"name": "u", "storage": "mine", "checks": [not_null("x")]},
    ]
    config = {"assets": [*listed, {"name": "d", "storage": "duck", "checks": [not_null("x"), across]}]}
    with pytest.raises(ConfigError, match="d is on duckdb, t on postgres"):
        build_asset_checks(config, assets, storage="pg", resources=resources)
    defs = dg.Definitions(
        assets=assets, asset_checks=build_asset_checks(config, assets, storage="pg"), resources=resources
    )
    evaluations = defs.resolve_implicit_global_asset_job_def().execute_in_process().get_asset_check_evaluations()
    assert {e.asset_check_key.to_user_string(): e.metadata["status"].value for e in evaluations} == {
        "t:x_not_null": "fail",
        "u:x_not_null": "pass",
        "d:x_not_null": "pass",
        "d:x_references_t": "error",
    }
    assert PASSWORD not in str(evaluations)


@pytest.mark.parametrize("options", [{}, {"group_by": "x % 2"}])
@pytest.mark.parametrize("table", ["t", "shown"])
def test_a_parent_without_an_index_is_not_searched_for_each_row(pg, table, options):
    pg.execute("create table u as select generate_series(1, 5000) x; create table t as select x - 1 x from u")
    pg.execute("create view shown as select * from t; analyze")
    report = run_checks(
        on_t({"relationships": {"column_name": "x", "to": "u", "field": "x", **options}}, table=table), pg
    )
    plans = [str(pg.execute(f"explain {q.sql}".encode()).fetchall()) for q in report.queries if "EXISTS" in q.sql]
    assert report.results[0].rows_failed == 1
    assert plans and all("Anti Join" in plan and "SubPlan" not in plan for plan in plans)


def test_a_telling_field_of_a_composite_hides_its_values(pg):
    pg.execute(
        "create type person as (email text); create table t as select row('ann@x')::person p, array[row('ann@x')::person] ps"
    )
    results = run_checks(
        on_t(*({"expect_column_values_to_be_null": {"column_name": c}} for c in ("p", "ps"))), pg
    ).results
    assert [result.status for result in results] == ["fail", "fail"] and "ann@" not in str(results)


def test_an_environment_variable_stays_hidden_in_a_respelled_regex_and_a_sample(pg, monkeypatch):
    monkeypatch.setenv("DQ_SECRET", "MARK.env")
    pg.execute("create table t as select 'x'::text x")
    secret = "{{ env_var('DQ_SECRET') }}"
    regex = {"expect_column_values_to_match_regex": {"column_name": "x", "regex": secret}}
    member = {"expect_column_distinct_values_to_contain_set": {"column_name": "x", "values": [secret]}}
    report = run_checks(on_t(regex, member), pg)
    assert report.counts == {"fail": 2} and "MARK" not in str([report.results, report.queries])
