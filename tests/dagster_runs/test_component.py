"""The component in a project of the usual layout, through Dagster's own command."""

import os
import subprocess
import sys
from pathlib import Path

PYPROJECT = """\
[project]
name = "shop"
[tool.dg]
directory_type = "project"
[tool.dg.project]
root_module = "shop"
"""
DEFINITIONS = """\
from pathlib import Path
import dagster as dg
defs = dg.load_from_defs_folder(path_within_project=Path(__file__).parent)
"""
ASSETS = """\
import dagster as dg
import pandas as pd
from dagster_duckdb_pandas import DuckDBPandasIOManager

@dg.asset
def orders() -> pd.DataFrame:
    return pd.DataFrame({"id": [1, 1]})

defs = dg.Definitions(assets=[orders], resources={"io_manager": DuckDBPandasIOManager(database="shop.duckdb")})
"""
KIND = """\
from dq_checks.extending import ValueRule, sql

class Odd(ValueRule, names=["odd"]):
    def holds(self, table, value):
        return sql("{} % 2 = 1", value)
"""


def test_list_scaffold_check_and_launch(tmp_path, write):
    files = {"__init__.py": "", "defs/__init__.py": "", "definitions.py": DEFINITIONS, "defs/sales/assets.py": ASSETS}
    for name, text in files.items():
        write(text, f"src/shop/{name}")
    write(PYPROJECT, "pyproject.toml")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "src"), "COLUMNS": "200"}

    def dg(line, code=0):
        command = [Path(sys.executable).with_name("dg"), *line.split()]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout + done.stderr

    assert "dq_checks.ChecksComponent" in dg("list components")
    dg("scaffold defs dq_checks.ChecksComponent quality")
    write(
        "type: dq_checks.ChecksComponent\nattributes: {cron_schedule: 0 6 * * *, plugins: [_kinds.py]}",
        "src/shop/defs/sales/keys/defs.yaml",
    )
    write(
        "assets: [{name: orders, columns: [{name: id, checks: [unique, odd]}]}]", "src/shop/defs/sales/keys/checks.yml"
    )
    write(KIND, "src/shop/defs/sales/keys/_kinds.py")
    dg("check defs")
    log = dg("launch --assets orders", code=1)
    assert "'row_count_between' on 'orders' passed" in log
    assert "'id_unique' on 'orders' did not pass" in log
    assert "'id_odd' on 'orders' passed" in log
