import os

import duckdb
import pytest

from dq_checks import ConfigError, run_checks
from dq_checks.config import Settings, load_suite
from dq_checks.expectations import KINDS

os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"

pytest_plugins = ["warehouses"]

NOW = "2024-03-15T15:00:00Z"


@pytest.fixture
def db():
    with duckdb.connect() as connection:
        yield connection


@pytest.fixture
def write(tmp_path):
    """Writes a file below the test's folder and returns its path."""

    def write_file(text, name="checks.yml"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write_file


@pytest.fixture
def check(db, write):
    """Runs one check, written as YAML, on the table that a query makes."""

    def run_one(query, entry, asset="", **arguments):
        db.execute(f"create or replace table t as {query}")
        config = write(f"assets:\n- name: t\n  {asset}\n  checks:\n  - {entry}\n")
        (result,) = run_checks(config, db, **{"now": NOW, **arguments}).results
        return result

    return run_one


@pytest.fixture
def problems(write):
    """The (line, message) pairs with which a config is refused."""

    def load(text, **arguments):
        with pytest.raises(ConfigError) as refusal:
            load_suite(write(text), Settings(**arguments))
        return [(problem.line, problem.message) for problem in refusal.value.problems]

    return load


@pytest.fixture(autouse=True)
def _forget_own_kinds():
    built_in = set(KINDS)
    yield
    for name in KINDS.keys() - built_in:
        del KINDS[name]
