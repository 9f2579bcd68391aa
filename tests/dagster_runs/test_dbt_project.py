"""A dbt project that dbt itself builds and tests, checked from its unchanged YAML."""

import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import dagster as dg
import duckdb
import pytest
from dagster_duckdb import DuckDBResource
from pipelines import launch, table

from dq_checks import ConfigError, build_asset_checks, run_checks

if sys.version_info >= (3, 14):
    pytest.skip("dagster-dbt does not install on this Python", allow_module_level=True)

from dagster_dbt import DagsterDbtTranslator, DagsterDbtTranslatorSettings, DbtCliResource, dbt_assets

DBT = str(Path(sys.executable).with_name("dbt"))
NOW = "2024-03-15T15:00Z"
VERDICTS = {
    "customers_v1:id_unique": "pass",
    "customers_v1:old_not_null": "pass",
    "customers_v2:id_unique": "fail",
    "marts/orders:customer_id_references_customers_v2_where_id_ge": "pass",
    "marts/orders:customer_id_references_customers_v1": "warn",
    "landing/orders:freshness": "warn",
    "landing/orders:id_not_null": "warn",
    "stg_orders:id_unique": "pass",
    "stg_orders:id_not_null": "warn",
    "stg_orders:status_accepted_values": "fail",
    "countries:code_unique": "fail",
}

pytestmark = pytest.mark.xdist_group("dbt")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = shutil.copytree(Path(__file__).parent.parent / "dbt_shop", tmp_path_factory.mktemp("dbt") / "shop")
    profiles = root / "profiles.yml"
    profiles.write_text(profiles.read_text().replace("shop.duckdb", str(root / "shop.duckdb")))
    with duckdb.connect(root / "shop.duckdb") as connection:
        connection.execute("""
            create schema raw;
            create table raw.orders_export as
            select *, timestamp '2024-03-15 10:00' loaded_at
            from (values (1, 9, 'new'), (2, 2, 'lost'), (null, 1, 'gone')) v(id, "Customer Id", status)
        """)
    for command in (["build", "--exclude-resource-type", "test"], ["test"]):
        subprocess.run([DBT, *command], cwd=root, env=os.environ | {"DO_NOT_TRACK": "1"}, capture_output=True)
    return root


def verdicts(report):
    return {f"{result.asset}:{result.check}": result.status for result in report.results}


def test_the_verdicts_are_dbts(project):
    report = run_checks(project, project / "shop.duckdb", now=NOW, skip_unsupported=True)
    assert verdicts(report) == VERDICTS
    by_dbt = json.loads((project / "target/run_results.json").read_text())["results"]
    generic = [test for test in by_dbt if "is_even" not in test["unique_id"] and "no_negative" not in test["unique_id"]]
    ours = [result for result in report.results if result.check != "freshness"]
    assert Counter((r.status, r.failures) for r in ours) == Counter((t["status"], t["failures"]) for t in generic)


def test_what_is_not_run_is_listed(project):
    with pytest.raises(ConfigError, match=r"marts\.yml:8: the test 'is_even' is a macro of the project"):
        run_checks(project, project / "shop.duckdb")
    report = run_checks(project / "models", project / "shop.duckdb", skip_unsupported=True)
    assert [Path(item.file).name for item in report.not_run] == ["marts.yml", "marts.yml", "no_negative_ids.sql"]


def test_one_file_finds_the_rest_of_its_project(project):
    arguments = {
        "dbt_target": "prod",
        "dbt_vars": {"first_order": 0},
        "skip_unsupported": True,
        "select": "*references*",
    }
    report = run_checks(project / "models/marts/marts.yml", project / "shop.duckdb", **arguments)
    assert [(result.status, result.failures) for result in report.results] == [("fail", 1), ("fail", 2)]


class Prefixed(DagsterDbtTranslator):
    def get_asset_key(self, dbt_resource_props):
        return super().get_asset_key(dbt_resource_props).with_prefix("dbt")


def dbt_definition(project, makes_checks):
    translator = Prefixed(DagsterDbtTranslatorSettings(enable_asset_checks=makes_checks))

    @dbt_assets(manifest=project / "target/manifest.json", dagster_dbt_translator=translator)
    def models(context: dg.AssetExecutionContext, dbt: DbtCliResource):
        yield from dbt.cli(["build", "--exclude-resource-type", "test"], context=context).stream()

    return models


def test_checks_attach_to_dagster_dbt_assets_and_block(project):
    assets = [dbt_definition(project, makes_checks=False), table("report", [1], deps=["dbt/stg_orders"])]
    checks = build_asset_checks(
        project, assets, storage="duck", skip_unsupported=True, block_outside_op_only=True, now=NOW
    )
    resources = {
        "duck": DuckDBResource(database=str(project / "shop.duckdb")),
        "dbt": DbtCliResource(project_dir=str(project), dbt_executable=DBT),
    }
    outcome = launch(dg.Definitions(assets=assets, asset_checks=checks, resources=resources))
    # The reference to it waits for customers_v2, whose own check has failed.
    assert outcome.statuses == {
        f"dbt/{name}": status for name, status in VERDICTS.items() if "references_customers_v2" not in name
    }
    assert "dbt/stg_orders" in outcome.built
    assert "report" not in outcome.built


def test_a_test_that_is_a_dagster_check_already_is_not_made_twice(project):
    checks = build_asset_checks(project, [dbt_definition(project, makes_checks=True)], storage="duck")
    made = sorted(key.to_user_string() for step in checks for key in step.check_keys)
    assert made == ["dbt/landing/orders:freshness", "dbt/landing/orders:id_not_null"]
