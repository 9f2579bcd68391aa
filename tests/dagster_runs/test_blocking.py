import dagster as dg
import pandas as pd
import pytest
from pipelines import definitions, launch, on_x, table

from dq_checks import ConfigError, build_asset_checks


@pytest.mark.parametrize(
    ("entry", "status", "blocked"),
    [
        ("unique", "pass", False),
        ("not_null", "fail", True),
        ("not_null: {severity: warn}", "warn", False),
        ("not_null: {error_if: '>5'}", "warn", False),
        ("not_null: {blocking: false}", "fail", False),
        ("not_null: {where: gone > 0}", "error", True),
        ("not_null: {where: gone > 0, severity: warn}", "error", False),
    ],
)
def test_what_blocks(database, entry, status, blocked):
    assets = [table("a", [1, None]), table("b", [1], deps=["a"])]
    outcome = launch(definitions(database, assets, on_x(a=f"{entry}, accepted_values: {{values: [1]}}")))
    assert list(outcome.statuses.values()) == [status, "pass"]
    assert ("b" not in outcome.built) == blocked


def test_defaults_can_make_a_rollout_that_only_observes(database):
    assets = [table("a", [None]), table("b", [1], deps=["a"])]
    outcome = launch(definitions(database, assets, on_x(a="not_null"), defaults={"blocking": False}))
    assert (outcome.statuses, outcome.built) == ({"a:x_not_null": "fail"}, {"a", "b"})


def test_a_check_runs_after_the_asset_that_it_refers_to(database):
    assets = [table("a", [1]), table("first", [1]), table("z", [1], deps=["first"])]
    outcome = launch(definitions(database, assets, on_x(a="relationships: {to: z, field: x}")))
    assert outcome.statuses == {"a:x_references_z": "pass"}


def test_assets_that_refer_to_each_other_load_and_block(database):
    assets = [table("a", [1]), table("b", [1, 2]), table("c", [1], deps=["b"])]
    config = on_x(a="relationships: {to: b, field: x}", b="relationships: {to: a, field: x}")
    outcome = launch(definitions(database, assets, config))
    assert outcome.statuses == {"a:x_references_b": "pass", "b:x_references_a": "fail"}
    assert outcome.built == {"a", "b"}


def test_a_warning_about_a_broken_asset_holds_nothing_back(database):
    @dg.asset
    def broken() -> pd.DataFrame:
        raise RuntimeError

    assets = [table("a", [1]), broken, table("b", [1], deps=["a"])]
    outcome = launch(
        definitions(database, assets, on_x(a="unique, relationships: {to: broken, field: x, severity: warn}"))
    )
    assert (outcome.statuses, outcome.built) == ({"a:x_unique": "pass"}, {"a", "b"})


def test_a_blocking_check_cannot_wait_for_its_own_downstream(database):
    assets = [table("a", [1]), table("b", [1], deps=["a"]), table("c", [1], deps=["b"])]
    with pytest.raises(ConfigError, match="both before and after c"):
        build_asset_checks(on_x(a="relationships: {to: c, field: x}"), assets)
    observed = on_x(a="unique, relationships: {to: c, field: x, blocking: false}")
    assert set(launch(definitions(database, assets, observed)).statuses.values()) == {"pass"}


def test_blocking_within_one_op_is_refused_unless_accepted(database):
    @dg.multi_asset(
        outs={"a": dg.AssetOut(), "b": dg.AssetOut()}, internal_asset_deps={"a": set(), "b": {dg.AssetKey("a")}}
    )
    def both() -> tuple[pd.DataFrame, pd.DataFrame]:
        return pd.DataFrame({"x": [1, 1]}), pd.DataFrame({"x": [1]})

    assets = [both, table("c", [1], deps=["a"])]
    with pytest.raises(ConfigError, match=r"cannot hold back b.*block_outside_op_only=True"):
        build_asset_checks(on_x(a="unique"), assets)
    outcome = launch(definitions(database, assets, on_x(a="unique", b="unique"), block_outside_op_only=True))
    assert outcome.built == {"a", "b"}
