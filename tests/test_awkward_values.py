"""Values and types on which a check could pass by accident."""

import pytest
from one_table import on_t, statuses

from dq_checks import profile, run_checks, suggest


def on_x(kind, **arguments):
    return {f"expect_column_{kind}": {"column_name": "x", **arguments}}


def test_the_length_of_a_list_is_its_items(warehouse):
    one, two = ("array(1)", "array(1, 2)") if warehouse.dialect == "spark" else ("array[1]", "array[1, 2]")
    warehouse.create("t", f"select {one} x union all select {two} union all select null")
    (result,) = run_checks(on_t(on_x("value_lengths_to_equal", value=2)), warehouse.database).results
    assert (result.rows_evaluated, result.failures) == (2, 1)


def test_a_length_is_in_characters_however_many_bytes_they_take(warehouse):
    texts = ["", "a", "😀", "é😀", "😀😀😀", "abc", "abcd", "éééé", "abcdefgh"]
    warehouse.create("t", " union all ".join(f"select cast('{text}' as varchar(9)) x" for text in texts))
    ranges = [(1, 3), (2, 4), (3, 8), (4, 16)]
    config = on_t(*(on_x("value_lengths_to_be_between", min_value=low, max_value=high) for low, high in ranges))
    assert [result.failures for result in run_checks(config, warehouse.database).results] == [4, 4, 4, 6]


def test_a_struct_has_no_length(check):
    result = check("select {a: 1} x", "expect_column_value_lengths_to_be_between: {column_name: x, min_value: 1}")
    assert "has no length" in result.message


def test_the_padding_of_a_char_column_is_not_part_of_its_values(warehouse):
    execute = warehouse.database.sql if warehouse.dialect == "spark" else warehouse.database.execute
    execute("create table padded (x char(4))" + " using parquet" * (warehouse.dialect == "spark"))
    execute("insert into padded values ('ab')")
    checks = [
        on_x("values_to_match_regex", regex="^ab$"),
        on_x("values_to_match_like_pattern", like_pattern="ab"),
        on_x("value_lengths_to_equal", value=2),
        on_x("distinct_values_to_equal_set", value_set=["ab"]),
    ]
    assert statuses(on_t(*checks, table="padded"), warehouse.database) == ["pass"] * 4


def test_a_step_is_exact_in_the_widest_decimal(warehouse):
    values = ("1.000000000000000002", "2.000000000000000001")
    warehouse.create("t", " union all ".join(f"select cast('{value}' as decimal(38, 18)) x" for value in values))
    assert statuses(on_t({"sequential_values": {"column_name": "x"}}), warehouse.database) == ["fail"]


def test_a_time_in_text_is_compared_as_a_time(warehouse):
    warehouse.create("t", "select cast('2024-03-15 10:00:00' as varchar(20)) x")
    checks = [on_x("values_to_be_between", max_value=f"2024-03-15T{hour}:00") for hour in ("09", "10")]
    assert statuses(on_t(*checks), warehouse.database) == ["fail", "pass"]


def test_user_is_a_column(warehouse):
    warehouse.create("t", "select 1 x")
    warehouse.create("other", "select 'ann' as " + ("`user`" if warehouse.dialect == "spark" else '"user"'))
    entry = {"expression_is_true": {"expression": "user = 'ann'"}}
    assert "has no column 'user'" in run_checks(on_t(entry), warehouse.database).results[0].message
    assert statuses(on_t(entry, table="other"), warehouse.database) == ["pass"]


@pytest.mark.parametrize("source", ["{table}", "{table} own"])
def test_the_table_in_an_expression_is_filtered(warehouse, source):
    warehouse.create("t", "select 1 x union all select 100")
    entry = {"expression": f"(select sum(x) from {source}) = 1", "where": "x < (select max(x) from {table})"}
    (result,) = run_checks(on_t({"expression_is_true": entry}), warehouse.database).results
    assert (result.status, result.rows_evaluated) == ("pass", 1)


@pytest.mark.parametrize(
    ("query", "entry", "status"),
    [
        ("select 'high'::enum('low', 'mid', 'high') x", on_x("values_to_be_between", max_value="'mid'"), "fail"),
        ("select 10000000005::double x", on_x("sum_to_be_between", max_value=10**10), "fail"),
        ("select 10000000005::double x", on_x("sum_to_be_between", min_value=10**10, strictly=True), "pass"),
        ("select unnest([0.1, 0.2])::double x", on_x("sum_to_be_between", max_value=0.3), "pass"),
        ("select if(range = 0, 1e200, 0) x from range(100)", on_x("values_to_be_within_n_stdevs"), "fail"),
        ("select range x, -range d from range(3)", on_x("values_to_be_increasing", sort_column="d DESC"), "pass"),
        ("select range x, range d from range(3)", on_x("values_to_be_increasing", sort_column="1 + d desc, x"), "fail"),
        ("select 'Mar 1 1999' x", on_x("values_to_be_between", min_value="2024-01-01"), "error"),
        ("select '2024-01-01' x", on_x("max_to_be_between", min_value="2024-01-01", max_value="2024-01-01"), "pass"),
        ("select 1 x", {"equality": {"compare_model": "t", "exclude_columns": []}}, "pass"),
    ],
)
def test_verdict(db, query, entry, status):
    db.execute(f"create table t as {query}")
    assert statuses(on_t(entry), db) == [status]


def test_text_is_not_compared_with_a_number(warehouse):
    warehouse.create("t", "select cast('1,5' as varchar(9)) x")
    (result,) = run_checks(on_t(on_x("values_to_be_between", min_value=1)), warehouse.database).results
    assert "the column is text, and the bound a number" in result.message


def test_recency_says_when_all_is_in_the_future(check):
    result = check("select date '2030-01-01' x", "recency: {field: x, datepart: day, interval: 1}")
    assert result.message.endswith("on 1 value, which is in the future")


def test_an_endless_time_is_profiled(db):
    db.execute("create table t as select unnest(['2024-01-01', 'infinity'])::timestamptz x")
    column = profile(db, "t").tables["t"]["columns"]["x"]
    assert (column["distinct"], column["histogram"]) == (2, None)


def test_suggestions_survive_huge_numbers_and_a_table_that_has_no_key(db):
    db.execute('create table t as select range * 1e300 x from range(60); create table "a/b" as select 1 x')
    assert "not_null" in suggest(db, "t")


def test_numeric_without_a_scale_on_postgres(postgres_warehouse):
    postgres_warehouse.create("t", "select unnest('{1, 2.5, Infinity, NaN}'::numeric[]) x, 1 k, '[1]'::jsonb j")
    column = profile(postgres_warehouse.database, "t").tables["t"]["columns"]["x"]
    assert (column["invalids"], column["max"], sum(column["histogram"]["counts"])) == (2, 2.5, 2)
    depends = {"functional_dependency": {"column_name": "k", "determines": "j"}}
    config = on_t(on_x("values_to_not_be_in_set", value_set=[".nan"]), depends)
    assert statuses(config, postgres_warehouse.database) == ["fail", "pass"]
