"""Whatever is in the data reaches every output whole and as text, unless it is sensitive."""

import json
from xml.etree import ElementTree

import dagster as dg
import duckdb
import pytest
import yaml
from dagster_duckdb import DuckDBResource
from pipelines import launch
from typer.testing import CliRunner

from dq_checks import build_asset_checks
from dq_checks.cli import app


def every_output(database, config, tmp_path, instance, capfd):
    """The stored evaluations, the results of the command, and all the text that anything wrote."""
    assets = [dg.AssetSpec("t")]
    checks = build_asset_checks(config, assets, storage="db")
    outcome = launch(
        dg.Definitions(assets=assets, asset_checks=checks, resources={"db": DuckDBResource(database=str(database))}),
        instance=instance,
    )
    stored = instance.all_logs(outcome.run.run_id)
    page, common = tmp_path / "page.html", ["--database", str(database)]
    commands = [
        ["check", str(config), *common, "--format", format, "--html", str(page)]
        for format in ("json", "junit", "table")
    ]
    commands += [
        ["plan", str(config), *common],
        ["list", str(config)],
        ["profile", *common, "--config", str(config), "--format", "json"],
    ]
    printed = [CliRunner().invoke(app, command, catch_exceptions=False).output for command in commands]
    ElementTree.fromstring(printed[1])
    assert printed[-1].startswith("{"), printed[-1]
    json.loads(printed[-1], parse_constant=pytest.fail)
    texts = [
        *printed,
        page.read_text("utf-8"),
        *map(dg.serialize_value, stored),
        *capfd.readouterr(),
        repr([spec for c in checks for spec in c.check_specs]),
    ]
    return outcome, json.loads(printed[0], parse_constant=pytest.fail)["results"], "\n".join(texts)


def test_every_type_survives(database, tmp_path, instance, write, capfd):
    with duckdb.connect(database) as connection:
        connection.execute("create table t as from test_all_types(), range(2)")
        names = connection.table("t").columns
    checks = [{"expect_column_values_to_be_null": {"name": f"{name}_null"}} for name in names]
    columns = [
        {"name": name, "checks": [check, {"unique": {"sample": 2}}]} for name, check in zip(names, checks, strict=True)
    ]
    config = write(
        yaml.safe_dump({"assets": [{"name": "t", "checks": ["profile", "schema_drift"], "columns": columns}]})
    )
    outcome, results, _ = every_output(database, config, tmp_path, instance, capfd)
    assert [result["message"] for result in results if result["status"] == "error"] == []
    assert [result["check"] for result in results[2:] if not result["sample"]] == []
    assert len(outcome.statuses) == len(results)
    assert outcome.metadata["t:hugeint_null"]["failing_rows"].records[0].data == {"hugeint": str(-(2**127))}


def test_nothing_leaks(database, tmp_path, instance, write, capfd, monkeypatch):
    monkeypatch.setenv("DQ_TOKEN", "planted-in-the-environment")
    with duckdb.connect(database) as connection:
        connection.execute(
            "create table t as select 'planted@example.org' email, 918273645 marked, range n from range(2)"
        )
    config = write("""
assets:
- name: t
  key: email
  checks:
  - profile
  - expect_table_row_count_to_equal: {value: 0, group_by: [email, marked]}
  - expect_query_to_return_no_rows: {query: "select upper(email) e, marked + 1 - 1 m from {table}"}
  - expect_query_value_to_be_between: {query: "select max(marked) from {table}", max_value: 0}
  - anomaly: {expression: max(marked)}
  columns:
  - name: [email, marked]
    sensitive: true
    checks:
    - unique
    - not_accepted_values: {values: [planted@example.org, 918273645]}
    - expression_is_true: {expression: "::date is null"}
    - distribution_drift
    - {metric: max, lte: 0}
  - name: n
    checks:
    - accepted_values: {values: ["{{ env_var('DQ_TOKEN') }}"]}
    - not_null: {where: "n = '{{ env_var('DQ_TOKEN') }}'"}
    - expect_column_values_to_match_regex: {regex: "{{ env_var('DQ_TOKEN') }}"}
""")
    _, results, text = every_output(database, config, tmp_path, instance, capfd)
    assert len(results) == 18
    found = [
        text[max(at - 150, 0) : at + 30]
        for mark in ("planted", "PLANTED", "918273645", "918,273,645")
        if (at := text.find(mark)) >= 0
    ]
    assert found == []
