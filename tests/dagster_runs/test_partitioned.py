from datetime import UTC, datetime, timedelta

import dagster as dg
import duckdb
import pandas as pd
import polars as pl
import pytest
from dagster_duckdb_polars import DuckDBPolarsIOManager
from pipelines import backfill, definitions, launch, on_x, partitioned, table

from dq_checks import ConfigError, build_asset_checks

DAYS = dg.DailyPartitionsDefinition("2024-03-09", "2024-03-13", timezone="America/New_York")
COUNT = "expect_table_row_count_to_equal"


def counting(value):
    return {"assets": [{"name": "a", "checks": [{COUNT: {"value": value, "name": "rows"}}]}]}


@pytest.mark.parametrize("zoned", [False, True])
def test_a_day_has_the_rows_that_were_written_for_it_across_a_clock_change(database, instance, zoned):
    @dg.asset(partitions_def=DAYS, metadata={"partition_expr": "hour"}, backfill_policy=dg.BackfillPolicy.single_run())
    def a(context: dg.AssetExecutionContext) -> pd.DataFrame:
        hours = pd.date_range(*context.partition_time_window, freq="h", inclusive="left")
        return pd.DataFrame({"hour": hours if zoned else hours.tz_localize(None)})

    defs = definitions(database, [a], counting(24))
    together = launch(defs, instance=instance, tags=backfill("2024-03-09", "2024-03-11"))
    assert {name: entry["observed"] for name, entry in together.metadata.items()} == {
        "a:rows@2024-03-09": 24,
        "a:rows@2024-03-10": 23,
        "a:rows@2024-03-11": 24,
    }
    alone = launch(
        defs, dg.AssetSelection.all_asset_checks(), instance=instance, tags={"dagster/partition": "2024-03-10"}
    )
    assert alone.statuses == {"a:rows@2024-03-10": "fail"}


def test_a_backfill_stores_a_status_for_each_partition_and_warns_of_nothing(database, instance, caplog):
    assets = [partitioned("a", DAYS, {"2024-03-10": [1, 1]}), partitioned("b", DAYS, {}, deps=["a"])]
    defs = definitions(database, assets, on_x(a="not_null, unique: {scope: partition, severity: warn}"))
    outcome = launch(defs, instance=instance, tags=backfill("2024-03-09", "2024-03-11"))
    stored = instance.event_log_storage.get_asset_check_partition_info([dg.AssetCheckKey(dg.AssetKey("a"), "x_unique")])
    assert {info.partition_key: (info.latest_execution_status.name, info.is_current) for info in stored} == {
        "2024-03-09": ("SUCCEEDED", True),
        "2024-03-10": ("FAILED", True),
        "2024-03-11": ("SUCCEEDED", True),
    }
    assert outcome.built == {"a", "b"}
    assert "emitted no result" not in caplog.text


def test_one_bad_partition_blocks_the_run(database):
    assets = [partitioned("a", DAYS, {"2024-03-10": [None]}), partitioned("b", DAYS, {}, deps=["a"])]
    defs = definitions(database, assets, on_x(a="not_null"))
    assert launch(defs, tags=backfill("2024-03-09", "2024-03-11")).built == {"a"}
    assert launch(defs, partition_key="2024-03-11").built == {"a", "b"}


@pytest.mark.parametrize(
    "definition", [dg.StaticPartitionsDefinition(["n", "s"]), dg.DynamicPartitionsDefinition(name="sites")]
)
def test_static_and_dynamic_partitions(database, instance, definition):
    instance.add_dynamic_partitions("sites", ["n", "s"])
    defs = definitions(database, [partitioned("a", definition, {"s": [None]})], on_x(a="not_null"))
    expected = {"a:x_not_null@n": "pass", "a:x_not_null@s": "fail"}
    assert launch(defs, instance=instance, tags=backfill("n", "s")).statuses == expected
    assert launch(defs, dg.AssetSelection.all_asset_checks(), instance=instance).statuses == expected


def test_two_dimensions(database, instance):
    grid = dg.MultiPartitionsDefinition({"day": DAYS, "site": dg.StaticPartitionsDefinition(["n", "s"])})

    @dg.asset(partitions_def=grid, metadata={"partition_expr": {"day": "d", "site": "upper_site.lower()"}})
    def a(context: dg.AssetExecutionContext) -> pd.DataFrame:
        keys = [key.split("|") for key in context.partition_keys if key != "2024-03-12|n"]
        return pd.DataFrame(
            {"d": pd.to_datetime([day for day, _ in keys]), "upper_site": [site.upper() for _, site in keys]}
        )

    defs = definitions(database, [a], counting(1))
    for site in "ns":
        assert launch(defs, instance=instance, tags=backfill(f"2024-03-11|{site}", f"2024-03-12|{site}")).built == {"a"}
    outcome = launch(defs, dg.AssetSelection.all_asset_checks(), tags=backfill("2024-03-11|n", "2024-03-12|s"))
    assert [name for name, status in outcome.statuses.items() if status != "pass"] == ["a:rows@2024-03-12|n"]
    assert len(outcome.statuses) == 4
    latest = launch(defs, dg.AssetSelection.all_asset_checks(), instance=instance)
    assert latest.statuses == {"a:rows@2024-03-12|n": "fail", "a:rows@2024-03-12|s": "pass"}


def test_an_old_partition_is_judged_as_of_its_own_time_and_in_its_own_zone(database):
    @dg.asset(partitions_def=DAYS, metadata={"partition_expr": "x"})
    def a() -> pd.DataFrame:
        return pd.DataFrame({"x": [datetime(2024, 3, 9, 23, 30)]})

    recent = "expect_row_values_to_have_recent_data: {datepart: hour, interval: 1"
    defs = definitions(database, [a], on_x(a=f"{recent}}}, {recent}, scope: table, name: today}}"))
    assert list(launch(defs, partition_key="2024-03-09").statuses.values()) == ["pass", "fail"]


def test_an_unpartitioned_asset_in_a_partitioned_run_is_checked_whole(database):
    assets = [table("a", [None]), partitioned("b", DAYS, {})]
    assert launch(definitions(database, assets, on_x(a="not_null")), partition_key="2024-03-09").statuses == {
        "a:x_not_null": "fail"
    }


def test_a_partitioned_asset_without_a_filter_is_refused():
    assets = [dg.AssetSpec("a", partitions_def=DAYS)]
    with pytest.raises(ConfigError, match="Set 'partition_expr: COLUMN'"):
        build_asset_checks(on_x(a="not_null"), assets)
    assert build_asset_checks(on_x(a="not_null: {scope: table}, expect_column_to_exist"), assets)
    assert build_asset_checks({"assets": [on_x(a="not_null")["assets"][0] | {"partition_expr": "day"}]}, assets)


def test_the_polars_io_manager(database):
    @dg.asset(partitions_def=DAYS, metadata={"partition_expr": "day"})
    def a(context: dg.AssetExecutionContext) -> pl.DataFrame:
        day = context.partition_time_window.start.astimezone(UTC) + timedelta(hours=12)
        return pl.DataFrame({"day": [day.date()] * 2, "x": [day.day, None if day.day == 9 else 0]})

    defs = definitions(database, [a], on_x(a="not_null"), {"io_manager": DuckDBPolarsIOManager(database=str(database))})
    statuses = [launch(defs, partition_key=key).statuses for key in ("2024-03-09", "2024-03-10")]
    assert statuses == [{"a:x_not_null@2024-03-09": "fail"}, {"a:x_not_null@2024-03-10": "pass"}]


@pytest.mark.parametrize(
    ("definition", "part", "checked"),
    [
        (dg.StaticPartitionsDefinition(["eu", "us"]), "eu", 2),
        (dg.MonthlyPartitionsDefinition("2024-01-01"), "2024-03-01", 1),
        (dg.HourlyPartitionsDefinition("2024-01-01-00:00"), "2024-03-11 09:00", 24),
    ],
)
def test_a_run_for_other_partitions_checks_those_that_it_reads(database, definition, part, checked):
    with duckdb.connect(database) as connection:
        connection.execute("create schema public; create table public.a as select ? part, null::int x", [part])
    source = dg.AssetSpec("a", partitions_def=definition, metadata={"partition_expr": "part"})
    defs = definitions(database, [source, partitioned("b", DAYS, {}, deps=["a"])], on_x(a="not_null"))
    outcome = launch(defs, partition_key="2024-03-11")
    assert (outcome.built, sorted(outcome.statuses.values())) == (set(), ["fail", *["pass"] * (checked - 1)])


def test_not_null_on_the_partitions_column_sees_the_rows_that_are_in_none(database):
    @dg.asset(partitions_def=DAYS, metadata={"partition_expr": "x"})
    def a() -> pd.DataFrame:
        return pd.DataFrame({"x": pd.to_datetime(["2024-03-09", None])})

    outcome = launch(definitions(database, [a], on_x(a="not_null")), partition_key="2024-03-09")
    assert outcome.statuses == {"a:x_not_null@2024-03-09": "fail"}
