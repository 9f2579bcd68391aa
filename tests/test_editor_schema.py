import json
from pathlib import Path

import pytest
import yaml
from case_table import CASES
from jsonschema import Draft7Validator
from typer.testing import CliRunner

from dq_checks.cli import app
from dq_checks.report.reference import reference

PROJECT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(CliRunner().invoke(app, ["schema"]).stdout)
    Draft7Validator.check_schema(schema)
    return Draft7Validator(schema)


def test_valid_configs_are_accepted(validator):
    files = [*PROJECT.glob("examples/flights/checks/*.yml"), PROJECT / "tests/dbt_shop/models/staging/staging.yml"]
    configs = [*(yaml.safe_load(file.read_text()) for file in files), *(case.config() for case in CASES)]
    assert [config for config in configs if not validator.is_valid(json.loads(json.dumps(config, default=str)))] == []


@pytest.mark.parametrize(
    "entry",
    [
        "not_nul",
        "accepted_values",
        "accepted_values: {value: [1]}",
        "not_null: {severity: fatal}",
        "not_null: {config: {mostly: 2}}",
        "expect_column_max_to_be_between: {max_value: 1, mostly: 0.5}",
    ],
)
def test_mistakes_are_marked(validator, entry):
    assert not validator.is_valid(yaml.safe_load(f"assets: [{{name: t, columns: [{{name: x, checks: [{entry}]}}]}}]"))


def test_the_reference_is_current():
    assert (PROJECT / "docs/reference.md").read_text("utf-8") == reference(), "run `make docs`"
