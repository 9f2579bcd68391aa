import pytest

from dq_checks import run_checks

THREE_NULLS = "select nullif(greatest(range, 2), 2) x from range(100)"


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ("", "fail"),
        ("severity: WARN", "warn"),
        ("blocking: false", "fail"),
        ("mostly: 0.97", "pass"),
        ("mostly: 0.971", "fail"),
        ("mostly: 0.97, error_if: '>0'", "pass"),
        ("error_if: '>3'", "warn"),
        ("error_if: '>=3'", "fail"),
        ("error_if: '>3', warn_if: '>3'", "pass"),
        ("error_if: between 1 and 3", "fail"),
        ("severity: warn, error_if: '>0', warn_if: '>3'", "pass"),
        ("limit: 1, error_if: '>2'", "fail"),
        ("where: x > 1000, on_empty: fail", "fail"),
        ("where: x > 1000, on_empty: fail, severity: warn", "warn"),
    ],
)
def test_status(check, options, status):
    assert check(THREE_NULLS, f"not_null: {{column_name: x, {options}}}").status == status


@pytest.mark.parametrize(("options", "rows"), [("", 3), ("sample: 2", 2), ("limit: 1", 1), ("sample: 0", 0)])
def test_sample_size_never_changes_the_count(check, options, rows):
    result = check(THREE_NULLS, f"not_null: {{column_name: x, {options}}}")
    assert (len(result.sample), result.failures) == (rows, 3)


def test_a_sample_holds_only_the_key_and_the_tested_column(check):
    result = check("select 7 id, null::int x, 'y' y", "not_null: {column_name: x}", asset="key: [id, gone]")
    assert result.sample == [{"id": 7, "x": None}]
    assert result.message == "x is NULL in 1 of 1 row"


def test_where_and_row_condition_both_apply(check):
    entry = "expect_table_row_count_to_equal: {value: 2, where: x < 1 or x > 7, row_condition: x > 0}"
    assert check("select range x from range(10)", entry).observed == 2


def test_the_nearest_defaults_win_and_apply_only_where_they_have_a_meaning(db, write):
    db.execute("create table t as select null::int x; create table u as from t; create table v as from t limit 0")
    config = write("""
defaults: {severity: warn, mostly: 1, on_empty: pass}
assets:
- name: t
  checks: [{not_null: {column_name: x}}]
- name: u
  defaults: {severity: error}
  checks: [{not_null: {column_name: x}}, {not_null: {column_name: x, mostly: 0}}, {unique: {column_name: x, enabled: no}}]
- name: v
  checks: [{expect_table_row_count_to_be_between: {min_value: 1}}]
""")
    results = run_checks(config, db, defaults={"severity": "error", "sample": 0}).results
    assert [result.status for result in results] == ["warn", "fail", "pass", "warn"]
    assert not results[0].sample


@pytest.mark.parametrize(("zone", "rows"), [("UTC", 0), ("Asia/Tokyo", 1)])
def test_the_clock_and_casts_follow_the_checks_zone_and_never_the_sessions(check, db, zone, rows):
    db.execute("set timezone = 'America/Lima'")
    entry = f"expect_table_row_count_to_equal: {{value: 1, timezone: {zone}, where: 'x::date = current_date'}}"
    result = check("select timestamptz '2024-03-16 01:00:00Z' x", entry)
    assert result.observed == rows
    assert db.execute("select current_setting('TimeZone')").fetchone() == ("America/Lima",)
    assert db.execute(result.sql).fetchall() == [(rows,)]
