import dagster as dg
from pipelines import backfill, change_by_hand, definitions, launch, on_x, partitioned, table

CHANGE = on_x(a="change: {metric: sum, min_value: 0}")
CHECKS = dg.AssetSelection.all_asset_checks()


def previous(outcome):
    return [entry.get("previous") for entry in outcome.metadata.values()]


def test_runs_follow_each_other_and_a_rerun_does_not_count_twice(database, instance):
    values = [10]
    defs = definitions(database, [table("a", values)], CHANGE)
    assert previous(launch(defs, instance=instance)) == [None]
    values[0] = 5
    assert previous(launch(defs, instance=instance)) == [10]
    again = launch(defs, CHECKS, instance=instance)
    assert (previous(again), again.statuses) == ([10], {"a:x_sum_change": "warn"})
    assert previous(launch(defs, instance=instance)) == [5]


def test_a_partition_is_compared_with_those_before_it_in_whatever_order_they_ran(database, instance):
    days = dg.DailyPartitionsDefinition("2024-01-01", "2024-01-09")
    defs = definitions(database, [partitioned("a", days, {f"2024-01-0{day}": [day] for day in range(1, 9)})], CHANGE)
    found = [previous(launch(defs, instance=instance, partition_key=f"2024-01-0{day}")) for day in (8, 2, 3, 3)]
    assert found == [[None], [None], [2], [2]]
    assert previous(launch(defs, instance=instance, tags=backfill("2024-01-04", "2024-01-06"))) == [3, 4, 5]


def test_a_static_partition_is_compared_with_its_own_earlier_runs(database, instance):
    sites = dg.StaticPartitionsDefinition(["n", "s"])
    defs = definitions(database, [partitioned("a", sites, {"n": [1], "s": [2]})], CHANGE)
    found = [previous(launch(defs, instance=instance, tags=backfill("n", "s"))) for _ in range(2)]
    assert found == [[None, None], [1, 2]]


def test_drift_within_a_backfill(database, instance):
    days = dg.DailyPartitionsDefinition("2024-01-01", "2024-01-04")
    defs = definitions(
        database, [partitioned("a", days, {"2024-01-03": [7]})], on_x(a="distribution_drift: {method: ks}")
    )
    assert list(launch(defs, instance=instance, tags=backfill("2024-01-01", "2024-01-03")).statuses.values()) == [
        "pass",
        "pass",
        "warn",
    ]


def test_a_rerun_that_crashes_leaves_its_partitions_history(database, instance):
    values = {"2024-01-01": [7]}
    defs = definitions(database, [partitioned("a", dg.DailyPartitionsDefinition("2024-01-01"), values)], CHANGE)
    launch(defs, instance=instance, partition_key="2024-01-01")
    values["2024-01-01"] = ["no number"]
    assert not launch(defs, instance=instance, partition_key="2024-01-01").built
    assert previous(launch(defs, instance=instance, partition_key="2024-01-02")) == [7]


def test_what_was_materialized_only_once_learns_from_its_changes(database, instance):
    defs = definitions(database, [table("a", [10])], CHANGE)
    launch(defs, instance=instance)
    change_by_hand(database, "update public.a set x = 5")
    assert [previous(launch(defs, CHECKS, instance=instance)) for _ in range(2)] == [[10], [10]]


def test_a_changed_schema_fails_until_the_next_materialization(database, instance):
    defs = definitions(database, [table("a", [1])], {"assets": [{"name": "a", "checks": ["schema_drift"]}]})
    launch(defs, instance=instance)
    change_by_hand(database, "alter table public.a add y int")
    for status in ("warn", "pass"):
        assert [launch(defs, CHECKS, instance=instance).statuses for _ in range(2)] == [{"a:schema_drift": status}] * 2
        instance.report_runless_asset_event(dg.AssetMaterialization("a"))


def test_a_check_of_the_whole_table_follows_runs_and_not_partitions(database, instance):
    source = partitioned("a", dg.DailyPartitionsDefinition("2024-01-01"), {"2024-01-03": [3]})
    defs = definitions(database, [source], on_x(a="change: {metric: sum, min_value: 0, scope: table}"))
    assert [previous(launch(defs, instance=instance, partition_key=f"2024-01-0{n}")) for n in (3, 1)] == [[None], [3]]
