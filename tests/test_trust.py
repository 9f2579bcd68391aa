"""Checks change nothing, and none passes that was not evaluated."""

import signal
import subprocess
import sys

import duckdb
import pytest
from one_table import on_t

from dq_checks import ConfigError, DatabaseError, run_checks


@pytest.mark.parametrize(
    "query",
    [
        "delete from t",
        "delete from t returning *",
        "with gone as (delete from t returning *) select * from gone",
        "select 1) q; drop table t; select (1",
        "select $$ $$; drop table t",
        "select E'\\''; drop table t; --'",
        "select 1 /* /* */ */; drop table t",
        "select * into made from t",
        "copy t to 'FOLDER/out.csv'",
        "select nextval('s')",
        "select \"nextval\" /**/ ('s')",
        "select * from query('select next' || 'val(''s'')')",
        "select * from enable_logging(storage = 'file', storage_path = 'FOLDER')",
        "select * from enable_profiling(save_location = 'FOLDER/out.json')",
        "select lo_export(1, 'FOLDER/out')",
        "set search_path = 'x'",
    ],
)
@pytest.mark.parametrize("engine", ["duckdb", "postgres"])
def test_no_sql_can_write_even_on_a_connection_that_could(request, engine, tmp_path, query):
    database = request.getfixturevalue(f"{engine}_warehouse").database
    database.execute("create table t as select 1 x; create sequence s")
    query = query.replace("FOLDER", str(tmp_path))
    for entry in (
        {"expect_query_to_return_no_rows": {"query": query}},
        {"not_null": {"column_name": "x", "where": f"exists ({query})"}},
    ):
        try:
            assert run_checks(on_t(entry), database).results[0].status == "error"
        except ConfigError as refusal:
            assert "second statement" in str(refusal)
    assert database.execute("select count(*), nextval('s') from t").fetchall() == [(1, 1)]
    assert list(tmp_path.iterdir()) == []


@pytest.fixture
def path(tmp_path):
    with duckdb.connect(tmp_path / "db.duckdb") as connection:
        connection.execute("create table t as select md5(range::text) x from range(200000)")
    return tmp_path / "db.duckdb"


CHECKS = on_t(
    {"unique": {"column_name": "x"}}, {"expect_column_values_to_match_regex": {"column_name": "x", "regex": "."}}
)


def test_a_corrupt_file_passes_nothing(path):
    content = bytearray(path.read_bytes())
    for position in range(len(content) // 3, len(content) * 2 // 3, 100_000):
        content[position] ^= 0xFF
    path.write_bytes(content)
    assert {result.status for result in run_checks(CHECKS, path).results} == {"error"}
    path.write_bytes(content[:5000])
    with pytest.raises(DatabaseError):
        run_checks(CHECKS, path)


def test_a_table_that_is_dropped_between_two_queries(db):
    db.execute("create table t as select 1 x")
    other = db.cursor()
    db.create_function(
        "drops_t", lambda: bool(other.execute("drop table if exists t")), [], "boolean", side_effects=True
    )
    config = on_t({"not_null": {"column_name": "x", "where": "drops_t()"}}, {"unique": {"column_name": "x"}})
    assert run_checks(config, db).results[1].status == "error"


def test_the_run_after_a_killed_one_works(path):
    endless = on_t(
        {"not_null": {"column_name": "x", "where": "0 < (select max(hash(range)) from range(10000000000000))"}}
    )
    program = (
        f"import dq_checks, signal; signal.alarm(1); dq_checks.run_checks({endless}, {str(path)!r}); print('done')"
    )
    killed = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120)
    assert (killed.returncode, killed.stdout) == (-signal.SIGALRM, b"")
    assert run_checks(CHECKS, path).ok
