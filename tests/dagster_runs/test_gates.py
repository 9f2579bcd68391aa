"""Blocking beyond one run, through real sensor ticks on a persistent instance."""

import dagster as dg
import pytest
from pipelines import backfill, definitions, launch, on_x, partitioned, table

from dq_checks import UsageError, require_upstream_checks, upstream_checks_passed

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
