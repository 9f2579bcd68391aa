import subprocess
import sys
from contextlib import contextmanager

import duckdb
import pytest

from dq_checks import DatabaseError, run_checks
from dq_checks.engines.duckdb import DuckDB

CONFIG = {"assets": [{"name": "t", "checks": [{"not_null": {"column_name": "x"}}]}]}


@contextmanager
def other_process(path, read_only, seconds):
    program = (
        f"import duckdb, time; c = duckdb.connect({str(path)!r}, {read_only}); print(flush=True); time.sleep({seconds})"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield
        process.kill()


@pytest.fixture
def path(tmp_path):
    with duckdb.connect(tmp_path / "db.duckdb") as connection:
        connection.execute("create table t as select 1 x")
    return tmp_path / "db.duckdb"


def test_the_file_is_opened_read_only(path):
    with other_process(path, read_only=True, seconds=600):
        assert run_checks(CONFIG, path).ok


def test_a_writer_is_waited_for(path):
    with other_process(path, read_only=False, seconds=1):
        assert run_checks(CONFIG, path).ok


def test_a_lock_that_never_clears_is_an_error(path):
    refusal = pytest.raises(DatabaseError, match=r"still locked after 0\.2 seconds")
    with other_process(path, read_only=False, seconds=600), refusal, DuckDB.open(str(path), lock_wait=0.2):
        pass


def test_a_connection_is_used_with_its_temporary_tables(db):
    db.execute("create temp table t as select null::int x")
    assert run_checks(CONFIG, db).results[0].status == "fail"


ENDLESS = {"not_null": {"column_name": "x", "where": "x in (select max(hash(range)) from range(10000000000000))"}}


def test_a_query_that_takes_too_long_is_stopped_and_costs_no_other_its_verdict(path):
    config = {"assets": [{"name": "t", "checks": [ENDLESS, {"not_null": {"column_name": "x"}}]}]}
    stopped, other = run_checks(config, path, query_timeout=0.3).results
    assert (stopped.message, other.status) == (
        "Could not be evaluated: the query was stopped after 0.3 seconds",
        "pass",
    )


def test_an_interrupt_stops_the_sql_and_frees_the_file(path):
    program = f"""
import faulthandler, signal, sys, dq_checks
faulthandler.dump_traceback_later(60, exit=True)
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 1.5)
try:
    dq_checks.run_checks({{"assets": [{{"name": "t", "checks": [{ENDLESS}]}}]}}, {str(path)!r})
except KeyboardInterrupt:
    print("interrupted", flush=True)
    sys.stdin.read()
"""
    with subprocess.Popen(
        [sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        assert process.stdout.readline() == "interrupted\n"
        with duckdb.connect(path) as writer:
            writer.execute("drop table t")


@pytest.mark.parametrize("column", ["range", "range::text", "('V' || range) collate nocase"])
@pytest.mark.parametrize(("kind", "failures"), [("be_in_set", 501), ("not_be_in_set", 1500)])
def test_a_long_set_means_what_a_short_one_does(check, column, kind, failures):
    members = [f"v{n}" if "V" in column else n for n in range(1500)]
    entry = f"expect_column_values_to_{kind}: {{column_name: x, value_set: {members}}}"
    result = check(f"select {column} x from range(2000) union all select null", entry)
    assert (result.failures, len(result.sample)) == (failures, 20)
