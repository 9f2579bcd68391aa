import dagster as dg
import duckdb
from pipelines import Outcome, definitions, launch, on_x, partitioned, table

from dq_checks import build_alert_sensor, build_asset_checks, build_checks_schedule


def test_a_schedule_checks_external_and_partitioned_assets_when_nothing_materializes(database, instance):
    with duckdb.connect(database) as connection:
        connection.execute("create schema public; create table public.feed as select date '2001-01-01' x")
        connection.execute("create table public.daily as select date '2001-01-01' part, date '2001-01-01' x")
    days = dg.DailyPartitionsDefinition("2001-01-01", "2001-01-04")
    recent = "expect_row_values_to_have_recent_data: {datepart: day, interval: 1, tags: fresh}, not_null"
    defs = definitions(
        database, [dg.AssetSpec("feed"), partitioned("daily", days, {})], on_x(feed=recent, daily=recent)
    )
    schedule = build_checks_schedule(defs.asset_checks, "0 * * * *", select="tag:fresh")
    defs = dg.Definitions.merge(defs, dg.Definitions(schedules=[schedule]))

    (request,) = schedule.evaluate_tick(
        dg.build_schedule_context(instance, repository_def=defs.get_repository_def())
    ).run_requests
    outcome = Outcome(
        defs.resolve_job_def("checks").execute_in_process(instance=instance, tags=request.tags, raise_on_error=False)
    )
    assert (outcome.statuses, outcome.built) == ({"feed:x_recent": "fail", "daily:x_recent@2001-01-03": "fail"}, set())


def test_each_failure_is_handed_over_once_also_if_the_callback_raises(database, instance):
    defs = definitions(database, [table("a", [1, 1, None])], on_x(a="at_least_one, not_null, unique: {severity: warn}"))
    sent, outages, cursor = [], ["x_unique"], None

    def notify(alert):
        if alert.check in outages:
            raise ConnectionError(outages.pop())
        sent.append(alert.message)

    def tick():
        nonlocal cursor
        cursor = build_alert_sensor(notify).evaluate_tick(dg.build_sensor_context(instance, cursor)).cursor
        return len(sent)

    assert tick() == 0
    launch(defs, instance=instance)
    assert [tick(), tick(), tick()] == [1, 2, 2]
    assert sent == [
        "FAIL x_not_null on a (blocks downstream): x is NULL in 1 of 3 rows",
        "WARN x_unique on a: x is not unique in 2 of 2 rows (1 repeated value)",
    ]
    launch(defs, instance=instance)
    assert [tick(), tick()] == [4, 4]


def test_op_settings_pass_through():
    policy, condition = dg.RetryPolicy(2), dg.AutomationCondition.on_cron("@daily")
    settings = {"op_tags": {"team": "x"}, "pool": "duck", "retry_policy": policy, "automation_condition": condition}
    (step,) = build_asset_checks(on_x(a="unique"), [table("a", [])], **settings)
    assert (step.op.tags["team"], step.op.pool, step.op.retry_policy) == ("x", "duck", policy)
    assert [spec.automation_condition for spec in step.check_specs] == [condition]


def test_the_sensor_keeps_its_place_if_its_very_first_alert_cannot_be_sent(database, instance):
    launch(definitions(database, [table("a", [None])], on_x(a="not_null")), instance=instance)
    cursor, sent = build_alert_sensor(lambda _: 1 / 0).evaluate_tick(dg.build_sensor_context(instance)).cursor, []
    build_alert_sensor(sent.append).evaluate_tick(dg.build_sensor_context(instance, cursor))
    assert cursor is not None and len(sent) == 1


def test_a_database_that_cannot_be_opened_is_tried_again_and_then_reported(database):
    defs = definitions(database, [dg.AssetSpec("a")], on_x(a="not_null"), retry_policy=dg.RetryPolicy(2))
    outcome = launch(defs)
    assert sum(event.is_step_up_for_retry for event in outcome.run.all_events) == 2
    assert [evaluation.metadata["status"].value for evaluation in outcome.evaluations] == ["error"]
