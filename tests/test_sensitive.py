import pytest

from dq_checks import HIDDEN, DqChecksError, profile, run_checks, suggest
from dq_checks.report.json import to_json
from dq_checks.sensitivity import name_is_telling

PLANTED = "planted-4711"


def everything_shown(db, columns, checks, **arguments):
    report = run_checks(
        {"assets": [{"name": "t", "key": ["s"], "columns": columns, "checks": checks}]}, db, **arguments
    )
    assert not report.ok
    return to_json(report) + repr(report)


@pytest.mark.parametrize(
    "entry",
    [
        {"unique": {"column_name": "s"}},
        {"not_null": {"column_name": "x"}},
        {"not_null": {"column_name": "x", "group_by": "upper(s)"}},
        {"not_null": {"column_name": "x", "where": f"s = '{PLANTED}'"}},
        {"not_null": {"column_name": "s::int"}},
        {"not_null": {"column_name": "x", "where": "s::int > 0"}},
        {"unique": {"column_name": "s || 'x'"}},
        {"unique": {"column_name": "concat(x, t)"}},
        {"unique": {"column_name": "concat(*columns(*))"}},
        {"expect_column_max_to_be_between": {"column_name": "s", "max_value": "'a'"}},
        {"expect_column_values_to_not_be_in_set": {"column_name": "s", "value_set": [PLANTED]}},
        {"expect_table_row_count_to_equal": {"value": 1, "group_by": "s"}},
    ],
    ids=str,
)
@pytest.mark.parametrize("how", ["marked", "meta", "switch"])
def test_no_output_shows_a_sensitive_value(db, entry, how):
    db.execute(f"create table t as select '{PLANTED}' s, null::int x from range(2)")
    column = {"name": "s"} | {"marked": {"sensitive": True}, "meta": {"meta": {"sensitive": True}}, "switch": {}}[how]
    shown = everything_shown(db, [column], [entry], hide_values=how == "switch")
    assert ("4711" not in shown) or (how == "switch" and PLANTED not in shown and "where" in str(entry))


def query(text):
    return {"expect_query_to_return_no_rows": {"query": text}}


@pytest.mark.parametrize(
    "entry",
    [
        query("select * from {table}"),
        query("from {table}"),
        query("select s as x from {table}"),
        query("select upper(s) from {table}"),
        query("select x from {table} union all select s from {table}"),
        query("select x from {table} as q(x)"),
        query("select q from {table} q"),
        query("select q::text x from ref('t') q"),
        query("select q from (from {table}) q"),
        query("select dq_table from {table}"),
        query("select box.x from (select {'x': s} box from {table})"),
        query("select box.* from (select {'x': s} box from {table})"),
        query("pivot {table} on s"),
        query("select s::int from {table}"),
        {"expect_query_value_to_be_between": {"query": "select max(s) from {table}", "max_value": "'A'"}},
        {"expect_query_value_to_be_between": {"query": "select max(x) from {table} q(x)", "max_value": "'A'"}},
        {"expression_is_true": {"expression": "length(s) < 2"}},
        {"expression_is_true": {"expression": "max(s)", "test_condition": "= 'a'"}},
        {"expression_between": {"expression": "lag(s) over (order by d)", "max_value": "'A'"}},
        {"expect_column_values_to_have_consistent_casing": {"column_name": "s"}},
        {"functional_dependency": {"column_name": "x", "determines": "s"}},
        {"functional_dependency": {"column_name": "lower(s)", "determines": "d"}},
        {"equality": {"compare_model": "u"}},
        {"cardinality_equality": {"column_name": "s", "to": "u", "field": "x"}},
        {"cardinality_equality": {"column_name": "x", "to": "t", "field": "s"}},
        {"equal_expression": {"expression": "max(x)", "compare_expression": "max(s)"}},
        {"expect_column_most_common_value_to_be_in_set": {"column_name": "s", "value_set": ["a"]}},
        {"expect_column_distinct_values_to_contain_set": {"column_name": "s", "value_set": [f"{PLANTED}!"]}},
        {"expect_column_distinct_values_to_equal_set": {"column_name": "s", "value_set": ["a"]}},
        {
            "expect_column_pair_values_to_be_in_set": {
                "column_A": "x",
                "column_B": "s",
                "value_pairs_set": [["b", PLANTED]],
            }
        },
        {"expect_column_values_to_be_decreasing": {"column_name": "s", "sort_column": "d"}},
        {"expect_column_values_to_be_increasing": {"column_name": "x", "sort_column": "s"}},
        {"sequential_values": {"column_name": "right(s, 4)::int"}},
        {"mutually_exclusive_ranges": {"lower_bound_column": "s", "upper_bound_column": "x"}},
        {"expect_row_values_to_have_data_for_every_n_datepart": {"date_col": "d", "group_by": "lower(s)"}},
        {"expect_row_values_to_have_data_for_every_n_datepart": {"date_col": "make_date(right(s, 4)::int, 1, day(d))"}},
    ],
    ids=str,
)
@pytest.mark.parametrize("hide_values", [False, True])
def test_derived_rows_show_no_sensitive_value(db, entry, hide_values):
    rows = f"('{PLANTED.upper()}', 'a', date '2024-01-01'), ('{PLANTED}', 'a', date '2024-01-03')"
    db.execute(f"create table t as from (values {rows}) v(s, x, d); create table u as from t limit 0")
    columns = [] if hide_values else [{"name": "s", "sensitive": True}]
    assert "4711" not in everything_shown(db, columns, [entry], hide_values=hide_values)


def test_a_query_that_avoids_sensitive_columns_shows_its_values(check):
    entry = "expect_query_to_return_no_rows: {query: 'select q.id + 1 as n from {table} q'}"
    assert check("select 7 id, 'a' email", entry).sample == [{"n": 8}]


def test_an_error_from_a_view_hides_its_details(db):
    db.execute(f"create table raw as select '{PLANTED}' email; create view t as select email, email::int x from raw")
    assert PLANTED not in everything_shown(db, [], [{"not_null": {"column_name": "x"}}])


def test_counts_and_other_columns_stay_visible(check):
    result = check("select 7 id, 'a' email", "accepted_values: {column_name: email, values: [b]}", asset="key: id")
    assert (result.observed, result.sample) == (1, [{"id": 7, "email": HIDDEN}])


def test_a_telling_name_can_be_overridden(check):
    asset = "columns: [{name: Email, sensitive: false}]"
    result = check("select 'a' email from range(2)", "unique: {column_name: email}", asset=asset)
    assert result.sample == [{"email": "a", "rows": 2}]


def test_a_key_that_refers_to_a_sensitive_column_is_sensitive_in_every_check(db):
    db.execute(f"create table t as select '{PLANTED}' s from range(2); create table users as select 'a' email")
    checks = [
        {"unique": {"column_name": "s"}},
        {"relationships": {"column_name": "s", "to": "users", "field": "email"}},
    ]
    assert PLANTED not in everything_shown(db, [], checks)


def test_a_struct_with_a_telling_field_is_sensitive(db):
    db.execute(f"create table t as select {{'email': '{PLANTED}'}} s from range(2)")
    assert PLANTED not in everything_shown(db, [], [{"unique": {"column_name": "s"}}])


@pytest.mark.parametrize(
    "name", ["email", "userEmail", "E-Mail", "phone2", "PHONENUMBER", "password_hash", "APIKey", "card_number", "ssn"]
)
def test_telling_names(name):
    assert name_is_telling(name)


@pytest.mark.parametrize("name", ["status", "shipping", "description", "microphone_id", "total_tokens", "address_id"])
def test_ordinary_names(name):
    assert not name_is_telling(name)


def test_an_enum_does_not_show_its_labels_through_its_type(db):
    db.execute("create table t as select 'MARK''s'::enum('MARK''s', 'b') email")
    entries = ["profile", "schema_drift", {"expect_table_schema_to_match": {"columns": {"email": "int"}}}]
    entries += [
        {kind: {"column_name": "email", **arguments}}
        for kind, arguments in {
            "expect_column_values_to_be_of_type": {"column_type": "int"},
            "expect_column_mean_to_be_between": {"min_value": 1},
            "expect_column_distinct_values_to_contain_set": {"values": ["b", None]},
            "accepted_range": {"min_value": "'b'"},
            "recency": {"datepart": "day", "interval": 1},
        }.items()
    ]
    report = run_checks({"assets": [{"name": "t", "checks": entries}]}, db)
    assert "MARK" not in str([report.results, report.queries, suggest(db)])


def test_a_mark_holds_however_the_table_is_reached(db):
    db.execute("create table t as select 1 id, 'MARK' diagnosis; create table u as select 1 id")
    query = {"expect_query_to_return_no_rows": {"query": "select t.diagnosis from {table} u join t using (id)"}}
    marked = {"name": "patients", "table": "t", "columns": [{"name": "diagnosis", "sensitive": True}]}
    config = {"assets": [marked, {"name": "u", "checks": [query]}]}
    (result,) = run_checks(config, db).results
    assert result.status == "fail" and "MARK" not in str([result, profile(db, config=config)])


@pytest.mark.parametrize("text", ["host=h password = MARK", "Host=h;Password=MARK", "postgresql:/me:MARK@h/db"])
def test_a_password_that_is_taken_for_a_path_is_not_repeated(text):
    for config, database in (({"assets": [{"name": "t", "checks": ["profile"]}]}, text), (text, ":memory:")):
        with pytest.raises(DqChecksError) as refusal:
            run_checks(config, database)
        assert "MARK" not in str(refusal.value)
