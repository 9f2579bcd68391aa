import dagster as dg
import duckdb
import pytest
from dagster_duckdb import DuckDBResource
from dagster_duckdb_pandas import DuckDBPandasIOManager, duckdb_pandas_io_manager
from pipelines import definitions, launch, on_x, table


@pytest.mark.parametrize(
    ("key", "configured", "metadata", "schema"),
    [
        ("a", None, {}, "public"),
        ("p/q/a", None, {}, "q"),
        ("q/a", "io", {}, "io"),
        ("q/a", "io", {"schema": "m", "table": "z"}, "m"),
    ],
)
def test_the_table_is_found_by_the_io_managers_rules(database, monkeypatch, key, configured, metadata, schema):
    monkeypatch.setenv("WAREHOUSE", str(database))
    resources = {"duck": DuckDBPandasIOManager(database=dg.EnvVar("WAREHOUSE"), schema=configured)}
    asset = table(key, [1, None], io_manager_key="duck", metadata=metadata)
    (result,) = launch(definitions("unused", [asset], on_x(**{key: "not_null"}), resources)).metadata.values()
    assert result["failures"] == 1
    assert f'FROM "{schema}"."a"' in result["sql"]


def test_an_io_manager_bound_to_the_asset(database):
    asset = table("a", [None], io_manager_def=duckdb_pandas_io_manager.configured({"database": str(database)}))
    defs = definitions("unused", [asset], on_x(a="not_null"))
    assert (
        launch(defs).statuses == launch(defs, dg.AssetSelection.all_asset_checks()).statuses == {"a:x_not_null": "fail"}
    )


@pytest.mark.parametrize("leaves_it_open", [False, True])
def test_an_asset_that_writes_its_own_table(database, leaves_it_open):
    held = []

    @dg.asset
    def a(duck: DuckDBResource) -> None:
        with duck.get_connection() as connection:
            connection.execute("create table elsewhere as select null::int x")
        if leaves_it_open:
            held.append(duckdb.connect(database, config={"custom_user_agent": "dagster"}))

    config = on_x(a="not_null")
    config["assets"][0]["table"] = "elsewhere"
    defs = definitions("unused", [a], config, {"duck": DuckDBResource(database=str(database))}, storage="duck")
    assert launch(defs).statuses == {"a:x_not_null": "fail"}


def test_a_check_on_an_external_asset_blocks(database):
    with duckdb.connect(database) as connection:
        connection.execute("create schema landing; create table landing.a as select null::int x")
    assets = [dg.AssetSpec(["landing", "a"]), table("b", [1], deps=["landing/a"])]
    outcome = launch(definitions(database, assets, on_x(landing__a="not_null")))
    assert (outcome.statuses, outcome.built) == ({"landing/a:x_not_null": "fail"}, set())


def test_the_other_asset_may_be_in_another_file(database, tmp_path):
    assets = [table("a", [1, 2]), table("b", [1], io_manager_key="second")]
    resources = {"second": DuckDBPandasIOManager(database=str(tmp_path / "second.duckdb"))}
    outcome = launch(definitions(database, assets, on_x(a="relationships: {to: b, field: x}"), resources))
    assert outcome.metadata["a:x_references_b"]["failures"] == 1


def test_a_missing_database_is_reported_and_not_created(database):
    outcome = launch(definitions(database, [dg.AssetSpec("a")], on_x(a="not_null, unique")))
    assert list(outcome.statuses.values()) == ["error", "error"]
    assert not database.exists()


def test_storage_that_is_no_database_names_the_fix(database):
    defs = definitions(database, [table("a", [1])], on_x(a="not_null"), {"io_manager": dg.InMemoryIOManager()})
    assert "storage=" in launch(defs).metadata["a:x_not_null"]["message"]
