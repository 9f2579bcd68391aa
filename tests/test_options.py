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
        ("error_if: between 3 and 5", "fail"),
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


@pytest.mark.parametrize(
    "entry",
    [
        {"not_null": {"column_name": "x"}},
        {"not_null": {"column_name": "x", "group_by": "x"}},
        {"expect_table_row_count_to_equal": {"value": 1, "group_by": "x"}},
        {"expect_row_values_to_have_data_for_every_n_datepart": {"date_col": "x"}},
    ],
)
def test_a_check_that_passes_asks_for_no_sample(db, entry):
    db.execute("create table t as select date '2024-01-01' x")
    config = {"assets": [{"name": "t", "checks": [entry]}]}
    assert len(run_checks(config, db).queries) == len(run_checks(config, db, defaults={"sample": 0}).queries)


@pytest.mark.parametrize(
    ("bounds", "words"),
    [
        ("min_value: 1", "at least 1"),
        ("max_value: 1", "at most 1"),
        ("min_value: 1, max_value: 1", "equal to 1"),
        ("min_value: 1, max_value: 2", "between 1 and 2"),
        ("min_value: 0, max_value: 2, strictly: true", "strictly between 0 and 2"),
    ],
)
def test_a_range_in_words(check, bounds, words):
    result = check("select 1 x", f"expect_column_values_to_be_between: {{column_name: x, {bounds}}}")
    assert result.message == f"x is {words} in 1 row"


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


def test_the_message_of_a_check_on_the_schema_follows_its_verdict(check):
    result = check("select 1 x", "expect_table_column_count_to_equal: {value: 2}")
    assert result.message == "The column count is not 2: it is 1"


ONE_EMPTY_GROUP = "select * from (values ('a', 1), ('b', null), ('c', 2)) v(g, x)"


@pytest.mark.parametrize(
    ("option", "status"), [("", "pass"), (", on_empty: warn", "warn"), (", on_empty: fail", "fail")]
)
@pytest.mark.parametrize(
    "start",
    [
        "accepted_range: {min_value: 0,",
        "unique: {",
        "relationships: {to: t, field: x,",
        "expect_column_mean_to_be_between: {min_value: 0,",
        "expect_column_most_common_value_to_be_in_set: {value_set: [1, 2],",
        "expect_column_values_to_be_within_n_stdevs: {",
        "sequential_values: {",
    ],
)
def test_on_empty_applies_to_one_group_among_others(check, start, option, status):
    result = check(ONE_EMPTY_GROUP, f"{start} column_name: x, group_by: g{option}}}")
    assert (result.status, result.failures) == (status, int(status == "fail"))


@pytest.mark.parametrize("start", ["expect_column_values_to_be_increasing: {sort_column: i,", "sequential_values: {"])
def test_mostly_is_judged_in_each_group_of_neighbours(check, start):
    query = "select 'a' g, range i, range x from range(100) union all values ('b', 1, 9), ('b', 2, 5), ('b', 3, 1)"
    result = check(query, f"{start} column_name: x, group_by: g, mostly: 0.9}}")
    assert (result.status, result.groups_failed, result.rows_failed) == ("fail", 1, 2)


def test_a_filter_that_is_left_empty_is_none(check):
    result = check(THREE_NULLS, "not_null: {column_name: x, where: '{% if false %}x > 1{% endif %}', post_hook: a}")
    assert (result.check, result.failures) == ("x_not_null", 3)
