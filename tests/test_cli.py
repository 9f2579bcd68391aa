import json
import subprocess
import sys

import duckdb
import pytest
from typer.testing import CliRunner

from dq_checks.cli import app

CONFIG = """\
assets:
- name: orders
  columns:
  - name: id
    checks: [not_null, {unique: {severity: warn, tags: keys}}]
  - name: status
    checks: [{accepted_values: {values: [new]}}]
"""


@pytest.fixture
def command(tmp_path, write, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(CONFIG)
    with duckdb.connect("shop.duckdb") as connection:
        connection.execute("create table orders as select 1 id, unnest(['new', '[red]' || chr(27) || '[2J']) status")
        connection.execute("create schema good; create table good.orders as select 1 id, 'new' status")
    return lambda line: CliRunner().invoke(app, line.split())


def test_json_is_all_that_is_printed(command):
    done = command("check checks.yml --database shop.duckdb --format json")
    results = json.loads(done.stdout)["results"]
    assert [(result["check"], result["status"], result["failures"]) for result in results] == [
        ("id_not_null", "pass", 0),
        ("id_unique", "warn", 1),
        ("status_accepted_values", "fail", 1),
    ]
    assert done.exit_code == 1


def test_the_table_shows_data_as_text(command):
    output = command("check checks.yml --database shop.duckdb").stdout
    assert r"[red]\x1b[2J" in output
    assert "1 passed, 1 warned, 1 failed" in output


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ("--schema good", 0),
        ("--select tag:keys", 0),
        ("--select id_* --select orders:status*", 1),
        ("--schema gone", 1),
    ],
)
def test_exit_code(command, arguments, code):
    assert command(f"check checks.yml --database shop.duckdb {arguments}").exit_code == code


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("check check.yml --database shop.duckdb", "did you mean 'checks.yml'?"),
        ("check checks.yml --database gone.duckdb", "there is no database file"),
        ("check checks.yml --database checks.yml", "cannot open"),
        ("check checks.yml --database shop.duckdb --now yesterday", "not an ISO time"),
        ("check checks.yml --database shop.duckdb --select id_uniq", "did you mean 'id_unique'?"),
    ],
)
def test_a_wrong_call_exits_2_and_leaves_no_file(command, tmp_path, line, cause):
    done = command(line)
    assert (done.exit_code, done.stdout) == (2, "")
    assert cause in done.stderr
    assert {path.name for path in tmp_path.iterdir()} == {"checks.yml", "shop.duckdb"}


def test_validate_and_list(command, write):
    assert command("validate checks.yml").stdout == "Valid: 3 checks on 1 asset\n"
    assert "status is one of [new]" in command("list checks.yml").stdout
    write(CONFIG.replace("not_null", "notnull"))
    assert command("validate checks.yml").stderr == "checks.yml:5: unknown check 'notnull'; did you mean 'not_null'?\n"


def test_a_run_loads_neither_dagster_nor_pandas(command):
    program = """
import sys, dq_checks, dq_checks.cli
dq_checks.run_checks('checks.yml', 'shop.duckdb')
print(sorted({'dagster', 'pandas'} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "[]\n"


def test_plan_shows_each_query_with_its_checks(command):
    output = command("plan checks.yml --database shop.duckdb --times").stdout
    assert "--    orders:id_not_null, orders:id_unique, orders:status_accepted_values\nSELECT " in output
    assert " ms\n" in output
    assert " ms\n" not in command("plan checks.yml --database shop.duckdb").stdout


def test_a_page_replaces_no_other_file(command):
    assert command("check checks.yml --database shop.duckdb --html shop.duckdb").exit_code == 2
    assert [command("check checks.yml --database shop.duckdb --html page.html").exit_code for _ in range(2)] == [1, 1]
