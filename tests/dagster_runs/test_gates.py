"""Blocking beyond one run, through real sensor ticks on a persistent instance."""

from concurrent.futures import ThreadPoolExecutor

import dagster as dg
import pandas as pd
import pytest
from pipelines import backfill, change_by_hand, definitions, launch, on_x, partitioned, table

from dq_checks import UsageError, require_upstream_checks, upstream_checks_passed
from dq_checks.extending import ValueRule, sql

SITES = dg.StaticPartitionsDefinition(["bad", "good", "unchecked", "warned"])
CONFIG = on_x(a="not_null: {error_if: '>1'}, unique: {severity: warn}")
A = dg.AssetSelection.assets("a")
GATED = dg.AutomationCondition.eager() & upstream_checks_passed()
WAIVE = {"dq_checks/waive": "a:x_not_null"}


class Ticks:
    def __init__(self, defs, instance):
        self.sensor = dg.AutomationConditionSensorDefinition("automation", target="*", use_user_code_server=True)
        self.defs = dg.Definitions.merge(defs, dg.Definitions(sensors=[self.sensor]))
        self.instance, self.cursor = instance, None

    def requested(self):
        context = dg.build_sensor_context(self.instance, self.cursor, definitions=self.defs)
        tick = self.sensor.evaluate_tick(context)
        self.cursor = tick.cursor
        keys = []
        for request in tick.run_requests:
            subset = request.asset_graph_subset
            keys += (
                [key.partition_key for key in subset.iterate_asset_partitions()]
                if subset
                else [request.partition_key or "all"]
            )
        return sorted(keys)


def test_the_condition_follows_the_latest_data(database, instance):
    values = [None, None]
    defs = definitions(database, [table("a", values), table("b", [1], deps=["a"], automation_condition=GATED)], CONFIG)
    ticks = Ticks(defs, instance)
    assert ticks.requested() == []
    launch(defs, A, instance=instance)
    assert ticks.requested() == []
    launch(defs, A, instance=instance, tags=WAIVE)
    assert ticks.requested() == [], "a waiver is for its own run"
    values[:] = [1, 1, None]
    launch(defs, A.without_checks(), instance=instance)
    assert ticks.requested() == []
    assert set(launch(defs, dg.AssetSelection.all_asset_checks(), instance=instance).statuses.values()) == {"warn"}
    assert ticks.requested() == ["all"]
    launch(defs, dg.AssetSelection.assets("b"), instance=instance)
    launch(defs, A.without_checks(), instance=instance)
    assert ticks.requested() == [], "the old result does not vouch for new data"


def sites(database, instance, downstream):
    defs = definitions(database, [partitioned("a", SITES, {"bad": [None, None], "warned": [None]}), downstream], CONFIG)
    ticks = Ticks(defs, instance)
    ticks.requested()
    launch(defs, A, instance=instance, tags=backfill("bad", "warned"))
    launch(defs, A.without_checks(), instance=instance, partition_key="unchecked")
    return defs, ticks


def test_the_condition_holds_each_partition_apart(database, instance):
    _, ticks = sites(database, instance, partitioned("b", SITES, {}, deps=["a"], automation_condition=GATED))
    assert ticks.requested() == ["good", "warned"]


def guarded(**arguments):
    @dg.asset(deps=["a"], **arguments)
    def b(context: dg.AssetExecutionContext) -> None:
        require_upstream_checks(context)

    return b


def refusal(defs, instance, **arguments):
    run = launch(defs, dg.AssetSelection.assets("b"), instance=instance, **arguments).run
    return None if run.success else run.failure_data_for_node("b").error.message


def test_the_guard_holds_each_partition_apart(database, instance):
    defs, _ = sites(database, instance, guarded(partitions_def=SITES))
    assert "a:x_not_null has failed in bad" in refusal(defs, instance, partition_key="bad")
    assert "has not run on the latest data in unchecked" in refusal(defs, instance, partition_key="unchecked")
    assert [refusal(defs, instance, partition_key=key) for key in ("good", "warned")] == [None, None]
    assert refusal(defs, instance, partition_key="bad", tags=WAIVE) is None


def test_the_guard_of_an_unpartitioned_asset_looks_at_every_partition(database, instance):
    defs, _ = sites(database, instance, guarded())
    assert "has failed in bad" in refusal(defs, instance)


def test_a_waiver_lets_its_run_through_and_is_recorded(database, instance):
    defs = definitions(database, [table("a", [None, None]), guarded()], CONFIG)
    outcome = launch(defs, instance=instance, tags=WAIVE)
    assert (outcome.built, outcome.statuses["a:x_not_null"]) == ({"a", "b"}, "fail")
    assert outcome.metadata["a:x_not_null"]["waived"] == "By the run tag dq_checks/waive=a:x_not_null"
    assert "has failed" in refusal(defs, instance)
    assert launch(defs, instance=instance, tags={"dq_checks/waive": "x_unique"}).built == {"a"}


def test_the_guard_never_passes_for_want_of_knowing_the_checks(database):
    with pytest.raises(UsageError, match="nothing to require"):
        dg.materialize([guarded()])


def test_the_condition_waits_for_every_partition_that_an_asset_reads(database, instance):
    values = {"us": [None, None]}
    source = partitioned("a", dg.StaticPartitionsDefinition(["eu", "us"]), values)
    defs = definitions(database, [source, table("b", [1], deps=["a"], automation_condition=GATED)], CONFIG)
    ticks = Ticks(defs, instance)
    ticks.requested()
    launch(defs, A, instance=instance, tags=backfill("eu", "us"))
    assert ticks.requested() == []
    values.clear()
    launch(defs, A, instance=instance, partition_key="us")
    assert ticks.requested() == ["all"]


def meanwhile(*arguments, **settings):
    """Another whole run, from within a step."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(launch, *arguments, **settings).result()


def test_a_run_of_checks_during_a_load_does_not_hide_the_loads_own_result(database, instance):
    @dg.asset
    def a() -> pd.DataFrame:
        meanwhile(defs, dg.AssetSelection.all_asset_checks(), instance=instance)
        return pd.DataFrame({"x": [1]})

    defs = definitions(database, [a, guarded()], CONFIG)
    assert launch(defs, instance=instance).built == {"a", "b"}


def test_a_result_does_not_vouch_for_data_that_came_while_it_was_measured(database, instance):
    class Interrupted(ValueRule, names=["interrupted"]):
        def holds(self, table, value):
            instance.report_runless_asset_event(dg.AssetMaterialization("a"))
            return sql("{} > 0", value)

    defs = definitions(database, [table("a", [1]), guarded()], on_x(a="interrupted"))
    assert launch(defs, A, instance=instance).statuses == {"a:x_interrupted": "pass"}
    assert "has not run on the latest data" in refusal(defs, instance)


def test_another_data_version_is_new_data(database, instance):
    defs = definitions(database, [table("a", [1]), guarded()], CONFIG)

    def observe(version):
        instance.report_runless_asset_event(dg.AssetObservation("a", tags={"dagster/data_version": version}))
        return refusal(defs, instance)

    observe("1")
    launch(defs, A, instance=instance)
    assert observe("1") is None
    assert "has not run on the latest data" in observe("2")


def test_the_guard_looks_at_an_assets_own_earlier_partition(database, instance):
    days = dg.DailyPartitionsDefinition("2024-01-01", end_date="2024-01-04")
    yesterday = dg.AssetDep("a", partition_mapping=dg.TimeWindowPartitionMapping(start_offset=-1, end_offset=-1))

    @dg.asset(partitions_def=days, metadata={"partition_expr": "day"}, deps=[yesterday])
    def a(context: dg.AssetExecutionContext) -> pd.DataFrame:
        require_upstream_checks(context)
        return pd.DataFrame({"day": pd.to_datetime([context.partition_key] * 2), "x": [float("nan")] * 2})

    defs = definitions(database, [a], CONFIG)
    built = [launch(defs, instance=instance, partition_key=key).built for key in ("2024-01-01", "2024-01-02")]
    assert built == [{"a"}, set()]


def test_the_guard_accepts_a_parent_without_checks_below_one_with_them(database, instance):
    @dg.asset(deps=["b"])
    def c(context: dg.AssetExecutionContext) -> None:
        require_upstream_checks(context)

    defs = definitions(database, [table("a", [1]), guarded(), c], CONFIG)
    assert launch(defs, dg.AssetSelection.assets("c"), instance=instance).built == {"c"}


@pytest.mark.parametrize("partitions", [None, dg.StaticPartitionsDefinition(["eu"])])
def test_on_external_data_the_run_that_measures_last_counts(database, instance, partitions):
    @dg.asset(op_tags={"dagster/priority": "1"})
    def slow() -> None:
        meanwhile(defs, checks, instance=instance, tags=tags)
        change_by_hand(database, "update public.a set x = null")

    change_by_hand(database, "create schema public; create table public.a as select 'eu' part, 1 x")
    source = dg.AssetSpec("a", partitions_def=partitions, metadata={"partition_expr": "part"})
    defs = definitions(database, [source, slow, guarded()], on_x(a="not_null"))
    checks, tags = dg.AssetSelection.all_asset_checks(), {"dagster/partition": "eu"} if partitions else {}
    launch(defs, dg.AssetSelection.assets("slow") | checks, instance=instance, tags=tags)
    assert "has failed" in refusal(defs, instance)
