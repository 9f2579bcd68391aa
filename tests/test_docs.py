"""Runs the examples of each page in order, in a folder that holds a small shop."""

import re
import shlex
from pathlib import Path

import dagster as dg
import duckdb
import pandas as pd
import pytest
import support_table
from dagster_duckdb_pandas import DuckDBPandasIOManager
from typer.testing import CliRunner

from dq_checks import run_checks
from dq_checks.cli import app
from dq_checks.expectations.plugins import load_plugins

PROJECT = Path(__file__).parent.parent
PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]


def shop_tables():
    orders = {
        "order_id": [1, 2, 3, 4],
        "customer_id": [1, 1, 2, 9],
        "status": ["new", "paid", "paid", "paid"],
        "amount": [10.0, 25.5, 7.0, 99.0],
        "ordered_at": pd.to_datetime(["2024-03-14 09:00"] * 2 + ["2024-03-15 09:00"] * 2),
        "note": ["", "gift", None, None],
    }
    customers = {"id": [1, 2], "email": ["a@example.org", "b@example.org"], "country": ["NO", "FR"]}
    return {"orders": pd.DataFrame(orders), "customers": pd.DataFrame(customers)}


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """The names that the pages use without defining them."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    with duckdb.connect("warehouse.duckdb") as connection:
        connection.execute("create schema shop")
        for name, frame in shop_tables().items():
            connection.from_df(frame).create(f"shop.{name}")

    def asset(name):
        @dg.asset(key=["shop", name])
        def compute() -> pd.DataFrame:
            return shop_tables()[name]

        return compute

    resources = {"io_manager": DuckDBPandasIOManager(database="warehouse.duckdb")}
    return {"orders": asset("orders"), "customers": asset("customers"), "resources": resources}


def run_file(block, write):
    path = write(block, re.match(r"# (\S+)", block)[1])
    if path.parent.name in ("checks", "assertions"):
        results = run_checks(path, "warehouse.duckdb", now="2024-03-15T15:00Z").results
        assert [result.message for result in results if result.status == "error"] == []


def run_python(block, names):
    exec(block, names)
    if defs := names.pop("defs", None):
        dg.Definitions.validate_loadable(defs)
        job = defs.resolve_implicit_global_asset_job_def()
        evaluations = job.execute_in_process().get_asset_check_evaluations()
        assert evaluations
        assert [e.description for e in evaluations if e.metadata["status"].value == "error"] == []


def run_console(block):
    for command, expected in re.findall(r"^\$ dq-checks (.*)\n((?:[^$].*\n)*)", block, re.MULTILINE):
        done = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)
        assert done.exit_code != 2, done.stderr
        printed = " ".join(done.stdout.split())
        assert [line for line in expected.splitlines() if " ".join(line.split()) not in printed] == []


@pytest.mark.parametrize("page", [page for page in PAGES if page != support_table.PAGE], ids=lambda page: page.name)
def test_examples(page, shop, write):
    run_page(page, shop, write)


@pytest.mark.xdist_group("spark")
def test_examples_on_other_engines(shop, write, postgres_warehouse, postgres_url, spark, monkeypatch):
    monkeypatch.setenv("WAREHOUSE_URL", postgres_url)
    postgres_warehouse.database.execute("create schema shop; create table shop.orders as select 1 order_id")
    spark.sql("create schema shop")
    spark.sql("create view shop.orders as select 1 order_id")
    run_page(support_table.PAGE, shop | {"spark": spark}, write)
    spark.sql("drop schema shop cascade")
    postgres_warehouse.database.execute("drop schema shop cascade")


def test_the_support_table_is_current():
    assert support_table.PAGE.read_text("utf-8") == support_table.page_with_table(), "run make docs"


def run_page(page, shop, write):
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE):
        assert language in ("yaml", "python", "console", "sh")
        if language == "yaml":
            run_file(block, write)
        elif language == "python" and block.startswith("# "):
            load_plugins([write(block, block.split()[1])])
        elif language == "python":
            run_python(block, shop)
        elif language == "console":
            run_console(block)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_recipes_tell_good_data_from_bad(shop, write):
    recipes = write(
        re.search(r"# checks/recipes.yml.*?(?=```)", (PROJECT / "docs/checks.md").read_text("utf-8"), re.S)[0]
    )

    def statuses():
        return [result.status for result in run_checks(recipes, "warehouse.duckdb", now="2024-03-15T15:00Z").results]

    assert statuses() == ["fail", "fail"]
    with duckdb.connect("warehouse.duckdb") as connection:
        connection.execute("delete from shop.orders where customer_id = 1")
    assert statuses() == ["pass", "pass"]
