import dagster as dg
import duckdb
import pytest
from pipelines import definitions, launch, on_x, table

from dq_checks import ConfigError, build_asset_checks


def test_an_assets_own_checks_share_a_step():
    config = on_x(a="unique, not_null: {severity: warn}, relationships: {to: b, field: x}")
    steps = build_asset_checks(config, [table("a", []), table("b", [])])
    assert [sorted(key.name for key in step.check_keys) for step in steps] == [
        ["x_not_null", "x_unique"],
        ["x_references_b"],
    ]


def test_an_unknown_asset_is_refused_with_the_nearest_key():
    with pytest.raises(ConfigError) as refusal:
        build_asset_checks(
            on_x(orders="relationships: {to: shop/custmers, field: x}"),
            [table("shop/orders", []), table("shop/customers", [])],
        )
    assert "did you mean 'shop/orders'?" in str(refusal.value)
    assert "did you mean 'shop/customers'?" in str(refusal.value)


def test_one_check_runs_alone_and_only_its_sql_runs(database):
    with duckdb.connect(database) as connection:
        connection.execute("create schema public; create table public.a as select 1 x")
    never_ends = "not_null: {where: 'x in (select max(hash(range)) from range(10000000000000))'}"
    defs = definitions(database, [table("a", [1])], on_x(a=f"unique, {never_ends}"))
    outcome = launch(defs, dg.AssetSelection.checks(dg.AssetCheckKey(dg.AssetKey("a"), "x_unique")))
    assert (outcome.statuses, outcome.built) == ({"a:x_unique": "pass"}, set())


def test_two_configs_can_check_one_asset(database):
    assets = [table("a", [1])]
    more = dg.Definitions(asset_checks=build_asset_checks(on_x(a="unique"), assets))
    outcome = launch(dg.Definitions.merge(definitions(database, assets, on_x(a="not_null")), more))
    assert outcome.statuses == {"a:x_not_null": "pass", "a:x_unique": "pass"}


def test_metadata_says_what_is_wrong_and_where(database, instance):
    config = on_x(
        a="expect_column_values_to_be_between: {max_value: 1, sample: 1}, expect_column_mean_to_be_between: {min_value: 0}"
    )
    outcome = launch(definitions(database, [table("a", [1, 2, 3, None])], config), instance=instance)
    failed, passed = outcome.metadata.values()

    assert failed["message"] == "x is not at most 1 in 2 of 3 rows"
    assert [failed[key] for key in ("observed", "failures", "rows_evaluated", "rows_skipped")] == [2.0, 2, 3, 1]
    assert [record.data for record in failed["failing_rows"].records] == [{"x": 2}]
    with duckdb.connect(database) as connection:
        assert connection.execute(failed["sql"].removeprefix("```sql").removesuffix("```")).fetchall() == [(2,), (3,)]
    assert (passed["observed"], passed["expectation"]) == (2.0, "The mean of x is at least 0")


def test_markup_in_a_message_stays_text(database):
    outcome = launch(
        definitions(database, [table("a", [1])], on_x(a="expect_column_values_to_match_regex: {regex: '[a](b)<i>'}"))
    )
    assert r"/\[a\](b)\<i\>/" in outcome.evaluations[0].description


def test_a_profile_can_be_attached_and_never_blocks(database, instance):
    defs = definitions(database, [table("a", [1, 3, None])], {"assets": [{"name": "a", "checks": ["profile"]}]})
    (stored,) = launch(defs, instance=instance).metadata.values()
    assert stored["profile"].records[0].data["p50"] == stored["profile_json"]["columns"]["x"]["avg"] == 2
    assert [spec.blocking for spec in defs.asset_checks[0].check_specs] == [False]
