import dagster as dg
import duckdb
import pandas as pd
import pytest
import yaml
from dagster_duckdb import DuckDBResource
from pipelines import backfill, definitions, launch, on_x, table

from dq_checks import PostgresResource, build_asset_checks, build_quarantine_assets

RULES = """
- name: t
  partition_expr: part
  defaults: {quarantine: true}
  columns:
  - name: x
    checks: [not_null, {unique: {where: id < 9}}, {relationships: {to: u, field: x}}]
"""
SITES = dg.StaticPartitionsDefinition(["a", "b"])
ROWS = "(1, 'a', 1), (2, 'a', null), (3, 'a', 7), (4, 'b', 7), (5, 'b', 2), (9, 'b', 2)"
REJECTED = [
    (2, ["x_not_null"]),
    (3, ["x_unique_where_id_lt_9", "x_references_u"]),
    (4, ["x_unique_where_id_lt_9", "x_references_u"]),
]


class Shop:
    def __init__(self, resource):
        self.resource = resource
        self.sql(f"create table t as select * from (values {ROWS}) v(id, part, x)")
        self.sql("create table u as select * from (values (1), (2)) v(x)")

    def sql(self, query):
        with self.resource.get_connection() as connection:
            cursor = connection.execute(query)
            return cursor.fetchall() if cursor.description else None

    def split(self, partitions=None, limit=1, rules=RULES, **run):
        assets, config = (
            [dg.AssetSpec("t", partitions_def=partitions), dg.AssetSpec("u")],
            {"assets": yaml.safe_load(rules)},
        )

        @dg.asset(deps=["t_valid"])
        def report() -> None: ...

        halves = build_quarantine_assets(config, assets, storage="db", max_rejected_share=limit)
        checks = build_asset_checks(config, [*assets, *halves], storage="db")
        return launch(
            dg.Definitions(assets=[*assets, *halves, report], asset_checks=checks, resources={"db": self.resource}),
            **run,
        )

    def halves(self):
        valid = [row[0] for row in self.sql("select id from t_valid order by 1")]
        return valid, self.sql("select id, dq_failed_checks from t_rejected order by 1")


@pytest.fixture(params=["duckdb", "postgres"])
def shop(request, database):
    if request.param == "duckdb":
        return Shop(DuckDBResource(database=str(database)))
    request.getfixturevalue("postgres_warehouse")
    return Shop(PostgresResource(url=request.getfixturevalue("postgres_url")))


def test_every_row_is_in_exactly_one_table_also_after_a_rerun(shop):
    source = shop.sql("select * from t order by 1")
    for _ in range(2):
        outcome = shop.split()
        assert shop.halves() == ([1, 5, 9], REJECTED)
    assert (outcome.built, outcome.statuses["t:x_not_null"]) == ({"t_valid", "t_rejected", "report"}, "fail")
    assert shop.sql("select * from t order by 1") == source


def test_partition_by_partition_with_a_limit_on_each(shop, instance):
    assert shop.split(SITES, limit=0.5, partition_key="b", instance=instance).built == {
        "t_valid",
        "t_rejected",
        "report",
    }
    assert shop.halves() == ([5, 9], REJECTED[2:])
    shop.sql("alter table t add column note text")
    outcome = shop.split(SITES, limit=0.5, tags=backfill("a", "b"), instance=instance)
    assert shop.halves() == ([1, 5, 9], REJECTED)
    assert [outcome.statuses[f"t_valid:rejected_share@{key}"] for key in "ab"] == ["fail", "pass"]
    assert "report" not in outcome.built


def test_a_foreign_table_is_never_overwritten_and_half_a_split_is_undone(shop):
    shop.split()
    shop.sql("drop table t_rejected")
    shop.sql("create table t_rejected as select 'mine' as x")
    shop.sql("delete from t where id = 1")
    run = shop.split().run
    assert (
        "t_rejected exists and was not made by this quarantine"
        in run.failure_data_for_node("t_quarantine").error.message
    )
    assert (shop.sql("select * from t_rejected"), len(shop.sql("select * from t_valid"))) == ([("mine",)], 3)


def test_downstream_loads_the_valid_rows_through_the_io_manager(database):
    @dg.asset(ins={"valid": dg.AssetIn(["shop", "a_valid"])})
    def total(valid: pd.DataFrame) -> pd.DataFrame:
        return pd.DataFrame({"x": [valid.x.sum()]})

    source, config = table("shop/a", [1, 2, -50]), on_x(shop__a="accepted_range: {min_value: 0, quarantine: true}")
    assert launch(
        definitions(database, [source, *build_quarantine_assets(config, [source]), total], config)
    ).run.success
    with duckdb.connect(database) as connection:
        assert connection.execute("from public.total").fetchall() == [(3,)]


def test_a_rule_on_the_whole_table_sees_the_other_partitions(shop):
    rules = RULES.replace("{quarantine: true}", "{quarantine: true, scope: table}")
    for site in ("a", "b"):
        shop.split(SITES, rules=rules, partition_key=site)
    assert shop.halves() == ([1, 5, 9], REJECTED)


def test_a_rule_may_refer_to_the_valid_rows_of_another_asset(shop):
    rules = (
        RULES.replace("to: u,", "to: u_valid,")
        + "- {name: u, checks: [accepted_range: {column_name: x, max_value: 1, quarantine: true}]}"
    )
    shop.split(rules=rules)
    assert shop.halves()[0] == [1]


def test_a_later_split_does_not_get_past_a_blocking_check(shop, instance):
    rules = RULES + "  checks: [unique: {column_name: part, quarantine: false}]"
    assert not shop.split(rules=rules, instance=instance).built
    later = shop.split(rules=rules, instance=instance, selection=dg.AssetSelection.assets("t_valid", "t_rejected"))
    assert "t:part_unique has failed" in later.run.failure_data_for_node("t_quarantine").error.message
