"""Scaffolding must not break a project, whatever is in it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from test_component import DEFINITIONS, PYPROJECT

MIXED = """\
import dagster as dg
from dagster_duckdb_pandas import DuckDBPandasIOManager

@dg.asset
def orders(): ...

@dg.asset(partitions_def=dg.StaticPartitionsDefinition(["a"]))
def sites(): ...

@dg.asset(io_manager_key="files")
def model(): ...

@dg.asset
def email() -> None: ...

resources = {"io_manager": DuckDBPandasIOManager(database="shop.duckdb"), "files": dg.FilesystemIOManager()}
defs = dg.Definitions(assets=[orders, sites, model, email, dg.AssetSpec("feed")], resources=resources)
"""


@pytest.mark.parametrize(("assets", "checked"), [("", []), (MIXED, ["orders", "sites"])], ids=["empty", "mixed"])
def test_the_starter_checks_only_tables_and_loads(tmp_path, write, assets, checked):
    files = {"__init__.py": "", "defs/__init__.py": "", "definitions.py": DEFINITIONS, "defs/assets.py": assets}
    for name, text in files.items():
        write(text, f"src/shop/{name}")
    write(PYPROJECT, "pyproject.toml")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path / "src"), *sys.path])}
    for line in ("scaffold defs dq_checks.ChecksComponent quality", "list defs"):
        command = [Path(sys.executable).with_name("dg"), *line.split()]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    starter = yaml.safe_load((tmp_path / "src/shop/defs/quality/checks.yml").read_text())
    assert [asset["name"] for asset in starter["assets"] or []] == checked
