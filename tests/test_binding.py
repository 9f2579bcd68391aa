import pytest

from dq_checks import run_checks


@pytest.mark.parametrize("name", ["order", "a b", 'say "hi"', "a-b", "a;b", "é", "1", "it's", "{x}"])
def test_a_real_column_is_that_column_whatever_its_name(db, name):
    quoted = name.replace('"', '""')
    db.execute(f'create table t as select 1 a, 2 b, null::int "{quoted}"')
    config = {"assets": [{"name": "t", "columns": [{"name": name, "checks": ["not_null"]}]}]}
    assert run_checks(config, db).results[0].sample == [{name: None}]


@pytest.mark.parametrize("name", ["AMOUNT", "'\"Amount\"'", "'`amount`'", "amount + 1", "s.zip"])
def test_other_spellings_and_expressions(check, name):
    query = "select null::int Amount, {'zip': null::text} s"
    assert check(query, f"not_null: {{column_name: {name}}}").failures == 1


@pytest.mark.parametrize("name", ["user", "current_date", "t", "2024", "2024-01", "lower(user)", "'\"x + 1\"'"])
def test_a_dropped_column_never_becomes_something_else(check, name):
    assert check("select 1 x", f"not_null: {{column_name: {name}}}").status == "error"


def test_a_bare_bound_must_be_a_column(check):
    assert (
        check("select 'a' x", "expect_column_values_to_be_between: {column_name: x, max_value: user}").status == "error"
    )


def test_the_nearest_column_and_table_are_suggested(check, db):
    assert "did you mean 'amount'?" in check("select 1 amount", "not_null: {column_name: amuont}").message
    db.execute("create schema shop; create table shop.customers as select 1 id")
    result = check("select 1 x", "relationships: {column_name: x, to: customers, field: id}")
    assert (result.status, "did you mean 'shop.customers'?" in result.message) == ("error", True)


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        ("x > 1 -- a comment", 2),
        ("x > 1;", 2),
        ("x // 2 = 1", 2),
        ("t.x = 1 or ';' = 'current_date'", 1),
        ("x = (select max(x) from {table})", 1),
        ("now() = timestamptz '2024-03-15 15:00:00Z' and today() = date '2024-03-15'", 4),
    ],
)
def test_a_fragment_keeps_its_meaning(check, condition, rows):
    entry = f'expect_table_row_count_to_equal: {{value: 0, where: "{condition}"}}'
    assert check("select range x from range(4)", entry).observed == rows


@pytest.mark.parametrize("condition", ["x > 9) or (true", "x = 'open", "x >", "-- nothing", "nope = 1"])
def test_bad_sql_is_that_checks_error(check, condition):
    assert check("select 1 x", f'not_null: {{column_name: x, where: "{condition}"}}').status == "error"


def test_a_filter_guards_a_cast(check):
    entry = "expect_column_values_to_be_between: {column_name: 'x::int', max_value: 1, where: \"regexp_matches(x, '^[0-9]')\"}"
    result = check("select unnest(['1', '2', 'n/a']) x", entry)
    assert (result.failures, result.sample) == (1, [{"x::int": 2}])


def test_a_failing_query_costs_no_other_check_its_verdict(db):
    db.execute("create table t as select 'a' x")
    checks = [{"not_null": {"column_name": name}} for name in ["x", "x::int", "upper(x)", "gone", "nullif(x, 'a')"]]
    report = run_checks({"assets": [{"name": "t", "checks": checks}]}, db)
    assert [result.status for result in report.results] == ["pass", "error", "pass", "error", "fail"]


def test_unquoted_members_match_the_text_that_was_typed(check):
    entry = "accepted_values: {column_name: x, values: [NO, on, 010, 1.10, 2024-01-01, 1e3]}"
    assert check("select unnest(['NO', 'on', '010', '1.10', '2024-01-01', '1e3']) x", entry).status == "pass"


def test_a_member_that_an_enum_lacks_matches_nothing(check):
    result = check("select unnest(['a', 'b'])::enum('a', 'b') x", "accepted_values: {column_name: x, values: [a, z]}")
    assert result.sample == [{"x": "b", "rows": 1}]
