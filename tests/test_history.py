import json
import random
from datetime import UTC, datetime, timedelta

import pytest
from typer.testing import CliRunner

from dq_checks import run_checks
from dq_checks.cli import app
from dq_checks.forecast import forecast
from dq_checks.history import MOST_POINTS, History, Point

MONDAY = datetime(2024, 1, 1, tzinfo=UTC)


def series(db, entry, *queries):
    """The result of each day's table, with the days before as its baseline."""
    reports = []
    for day, query in enumerate(queries):
        db.execute(f"create or replace table t as {query}")
        config = {"assets": [{"name": "t", "checks": [entry]}]}
        reports.append(run_checks(config, db, now=MONDAY + timedelta(day), baseline=reports))
    return [report.results[0] for report in reports]


def rows(*counts):
    return [f"select range x from range({count})" for count in counts]


def test_change_is_since_the_previous_run_and_warns_by_default(db):
    entry = {"change": {"metric": "row_count", "min_value": -0.1, "relative": True}}
    results = series(db, entry, *rows(100, 90, 80, 0, 5))
    assert [result.status for result in results] == ["pass", "pass", "warn", "warn", "pass"]
    assert results[0].message == "Still learning: 0 of the 1 earlier result needed"
    assert results[2].message == "row_count went from 90 to 80 (-11.1%), outside the limits"
    assert results[2].details == {"previous": 90, "change": -10, "expected_min": 81}


@pytest.mark.parametrize(("relative", "limit"), [(False, 10), (True, 0.1)])
@pytest.mark.parametrize(("value", "status"), [(-111, "warn"), (-110, "pass"), (-90, "pass"), (-89, "warn")])
def test_the_limits_of_a_change_are_inclusive_also_below_zero(db, relative, limit, value, status):
    entry = {"change": {"expression": "max(x)", "min_value": -limit, "max_value": limit, "relative": relative}}
    assert series(db, entry, "select -100 x", f"select {value} x")[-1].status == status


def flagged(values):
    times = [MONDAY + timedelta(day) for day in range(len(values))]
    ranges = {day: forecast(times[:day], values[:day], times[day], 4, 0.15) for day in range(7, len(values))}
    return [day for day, found in ranges.items() if not found.low <= values[day] <= found.high]


def business(days):
    noise = random.Random(1)
    return [(1000 + 8 * day) * (0.6 if day % 7 > 4 else 1) + noise.gauss(0, 10) for day in range(days)]


def test_trend_and_weekday_are_no_anomalies():
    assert flagged(business(120)) == []


def test_an_outlier_is_flagged_alone_and_a_weekend_level_on_a_monday_is_one():
    values = business(70)
    values[30] *= 10
    values[42] *= 0.6
    assert flagged(values) == [30, 42]


def test_a_lasting_shift_is_accepted_but_not_at_once():
    assert flagged([1000] * 30 + [500] * 40) == [30, 31, 32, 33]


def test_an_anomaly_has_its_range_in_numbers(db):
    *_, learning, usual, odd = series(db, {"anomaly": {"metric": "row_count"}}, *rows(*[100] * 8, 50))
    assert (learning.message, usual.status, odd.status) == (
        "Still learning: 6 of the 7 earlier results needed",
        "pass",
        "warn",
    )
    assert odd.details == {"expected": 100, "expected_min": 85, "expected_max": 115}


@pytest.mark.parametrize(("count", "status"), [(74, "warn"), (75, "pass"), (125, "pass"), (126, "warn")])
def test_the_expected_range_is_inclusive_and_applies_once_there_is_enough_history(db, count, status):
    entry = {"anomaly": {"metric": "row_count", "tolerance": 0.25, "min_history": 3}}
    assert series(db, entry, *rows(100, 100, 100, count))[-1].status == status


def test_schema_drift_names_what_changed(db):
    *_, changed, same = series(db, "schema_drift", "select 1 a, 1 b", *["select 1.5::double a, 1 c"] * 2)
    assert (
        changed.message
        == "The schema is not as before: c was added, b was dropped, a was retyped from INTEGER to DOUBLE"
    )
    assert (changed.failures, same.status) == (3, "pass")


@pytest.mark.parametrize(("method", "distance"), [("ks", 0.3), ("psi", None)])
def test_drift_against_the_previous_run(db, method, distance):
    queries = [f"select range % 1000 + {shift} x from range(5000)" for shift in (0, 0, 300)]
    _, same, moved = series(db, {"distribution_drift": {"column_name": "x", "method": method}}, *queries)
    assert (same.status, same.observed, moved.status) == ("pass", 0, "warn")
    assert distance is None or moved.observed == pytest.approx(distance, abs=0.01)
    assert moved.sample[0] == {"bin": "999 to inf", "share_before": 0, "share_now": 0.3}
    assert len(json.dumps(moved.history)) < 4000


@pytest.mark.parametrize("entry", [{"anomaly": {"metric": "max"}}, {"distribution_drift": {}}])
def test_history_never_holds_a_sensitive_value(db, entry):
    ((kind, arguments),) = entry.items()
    (result,) = series(db, {kind: arguments | {"column_name": "salary"}}, "select 987654 salary")
    assert (result.status, "987654" in repr(result)) == ("error", False)


def test_the_command_reads_a_stored_baseline_of_version_1(write):
    point = {"version": 1, "at": "2024-01-01T00:00:00+00:00", "state": 10.0, "series": "", "data": "a", "attempt": ""}
    baseline = write(
        json.dumps({"results": [{"asset": "t", "check": "row_count_change", "history": point}]}), "old/1.json"
    )
    config = write("assets: [{name: t, checks: [{change: {metric: row_count, min_value: 0}}]}]")
    command = ["check", str(config), "--database", str(write("x\n1\n", "t.csv")), "--format", "json", "--baseline"]
    (result,) = json.loads(CliRunner().invoke(app, [*command, str(baseline.parent)]).stdout)["results"]
    assert (result["status"], result["details"]["previous"], result["history"].keys()) == ("warn", 10, point.keys())
    assert CliRunner().invoke(app, [*command, str(config)]).exit_code == 2


def test_any_number_of_rechecks_neither_pushes_out_nor_moves_the_points_before():
    class Loads(History):
        def identity(self, *_):
            return loads[len(stored)], ""

    loads, stored = ["first", "second", *["third"] * 3 * MOST_POINTS], []
    for hour in range(len(loads)):
        history = Loads(MONDAY + timedelta(hours=hour), {("t", "c"): list(map(Point.read, stored[-MOST_POINTS:]))})
        point = history.add("t", "c", None, 1.0, of_the_table=False)
        stored.append(point.stored())
    assert [(p.data, p.at.hour) for p in (*history.before("t", "c", point), point)] == [
        ("first", 0),
        ("second", 1),
        ("third", 2),
    ]
    assert sum("earlier" in entry for entry in stored) == 5


def test_an_outlier_in_the_first_weeks_hides_no_other_and_has_no_echo():
    assert flagged([1000] * 7 + [0, 1000, 1000, 0, 500] + [1000] * 14) == [7, 10, 11]


def test_drift_sees_many_values_collapse_into_one_but_not_a_shuffle_of_them(db):
    tables = [
        f"select {x} x from range(100000)" for x in ("'a' || hash(range) % 5000", "'a' || hash(-range) % 5000", "''")
    ]
    results = series(db, {"distribution_drift": {"column_name": "x"}}, *tables)
    assert [result.status for result in results] == ["pass", "pass", "warn"]


def test_the_history_of_long_text_is_small(db):
    (result,) = series(
        db, {"distribution_drift": {"column_name": "x"}}, "select range || repeat('x', 20000) x from range(200)"
    )
    assert len(json.dumps(result.history)) < 25_000
