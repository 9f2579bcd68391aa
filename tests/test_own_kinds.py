import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from dq_checks import ConfigError, run_checks
from dq_checks.expectations.plugins import load_plugins

KIND = '''
from pydantic import PositiveInt
from dq_checks.extending import ValueRule, sql

class DivisibleBy(ValueRule, names=["divisible_by"]):
    """Every value is a multiple."""
    divisor: PositiveInt

    def holds(self, table, value):
        assert self.divisor != 13, "unlucky"
        return sql("{0} % {1} = 0 OR {0} = 1", value, self.divisor)
'''
PLUGIN = """
from dq_checks.piperider import BaseAssertionType, ValidationResult, register_assertion_function

class New(BaseAssertionType):
    def name(self):
        return "assert_distinct"
    def execute(self, context):
        metrics = context.profiler_result["tables"][context.table]["columns"].get(context.column)
        if not metrics:
            return context.result.fail_with_metric_not_found_error(context.table, context.column)
        enough = metrics["distinct"] >= context.asserts["least"]
        return context.result.success(metrics["distinct"]) if enough else context.result.fail("Too few")
    def validate(self, context):
        return ValidationResult(context).require("least", int)

class Old(New):
    def name(self):
        return "assert_old"
    def execute(self, context, table, column, metrics):
        return context.result.success(f"{metrics['tables'][table]['row_count']} rows")
    def validate(self, context):
        return ValidationResult(context)

register_assertion_function(New)
register_assertion_function(Old)
"""
ASSERTIONS = """
t:
  description: A table
  tests:
    - {metric: row_count, assert: {gte: 1}, tags: [A]}
    - {name: assert_row_count, assert: {min: 4}}
    - {name: assert_row_count_in_range, assert: {count: [1, 3]}}
    - name: assert_old
  columns:
    x:
      tests:
        - name: assert_column_exist
        - name: assert_column_not_null
        - name: assert_column_null
        - name: assert_column_unique
        - {name: assert_column_type, assert: {type: integer}}
        - {name: assert_column_in_types, assert: {types: [string, datetime]}}
        - {name: assert_column_schema_type, assert: {schema_type: INTEGER}}
        - {name: assert_column_min_in_range, assert: {min: [2, 3]}}
        - {name: assert_column_max_in_range, assert: {max: [1, 3]}}
        - {name: assert_column_in_range, assert: {range: [2, 4]}}
        - {name: assert_column_value, assert: {gt: 2, lt: 9}}
        - {name: assert_column_value, assert: {in: [2, 4]}}
        - {name: assert_distinct, assert: {least: 2}}
        - {name: assert_distinct, assert: {least: 3}}
    gone:
      tests: [{name: assert_distinct, assert: {least: 1}}]
"""


@pytest.fixture(autouse=True)
def plugins(write):
    load_plugins([write(KIND, "kind.py"), write(PLUGIN, "plugin.py")])


def on_x(*checks):
    return {"assets": [{"name": "t", "columns": [{"name": "x", "checks": list(checks)}]}]}


def test_a_kind_shares_the_scan_and_the_options_and_its_exception_is_its_own(db):
    db.execute("create table t as select unnest([1, 2, 3, null]) x")
    report = run_checks(
        on_x(
            {"divisible_by": {"divisor": 2, "severity": "warn"}},
            {"divisible_by": {"divisor": 13}},
            "unique",
            "not_null",
        ),
        db,
    )
    own, broken, *others = report.results
    assert (own.status, own.sample, own.message) == (
        "warn",
        [{"x": 3}],
        "x does not meet divisible_by(divisor=2) in 1 of 3 rows",
    )
    assert (broken.status, broken.message) == ("error", "Could not be evaluated: AssertionError: unlucky")
    assert [result.status for result in others] == ["pass", "fail"]
    assert any({"t:x_divisible_by", "t:x_not_null"} <= set(query.checks) for query in report.queries)


def test_its_arguments_are_validated(db):
    with pytest.raises(ConfigError, match="'divisor': must be greater than 0"):
        run_checks(on_x({"divisible_by": {"divisor": 0}}), db)


def test_by_flag_and_by_entry_point(tmp_path, write):
    command = [Path(sys.executable).with_name("dq-checks"), "schema"]
    by_flag = subprocess.run([*command, "--plugin", tmp_path / "kind.py"], capture_output=True)
    assert "divisor" in json.loads(by_flag.stdout)["definitions"]["divisible_by"]["properties"]
    write("Name: mine\nVersion: 1", "mine-1.dist-info/METADATA")
    write("[dq_checks.kinds]\nmine = kind", "mine-1.dist-info/entry_points.txt")
    config = write(json.dumps(on_x({"divisible_by": {"divisor": 2}})))
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    assert subprocess.run([command[0], "validate", config], env=environment, capture_output=True).returncode == 0


def test_a_broken_plugin_is_reported_with_its_line(write):
    with pytest.raises(ConfigError, match=r"broken\.py:2: cannot be loaded: NameError"):
        load_plugins([write("\nnope", "broken.py")])


def test_a_piperider_file(db, write):
    db.execute("create table t as select unnest([2, 4, null]) x")
    results = run_checks(write(ASSERTIONS), db).results
    assert [result.status == "pass" for result in results] == [bool(int(bit)) for bit in "1011100110110101100"]
    assert [results[at].message for at in (3, -2, -1)] == ["3 rows", "Too few", "t has no column 'gone'"]


@pytest.mark.parametrize(
    ("test", "cause"),
    [
        ("{name: assert_nope}", "Registered: assert_column_exist, "),
        ("{name: assert_distinct, assert: {least: many}}", "'least' must be of type int"),
        ("{name: assert_column_in_range, assert: {rnage: [1, 2]}}", "needs 'range: [low, high]'"),
        ("{metric: nuls, assert: {lte: 1}}", "did you mean 'nulls'?"),
    ],
)
def test_a_wrong_assertion_is_refused(problems, test, cause):
    ((line, message),) = problems(f"t:\n  columns:\n    x:\n      tests:\n      - {test}")
    assert (line, cause in message) == (5, True), message


def test_a_kind_that_exits_is_an_error_of_its_own(db):
    from dq_checks.extending import ValueRule

    class Leaves(ValueRule, names=["leaves"]):
        def holds(self, table, value):
            raise SystemExit

    db.execute("create table t as select null::int x")
    assert [result.status for result in run_checks(on_x("leaves", "not_null"), db).results] == ["error", "fail"]
