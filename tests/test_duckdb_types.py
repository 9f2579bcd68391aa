"""Types that only DuckDB has, or spells this way. Portable cases are in `cases/`."""

import pytest

STRUCT = "select {'zip': 1, 'city': 'a'} address"
ENUM = "select unnest(['a', 'a', 'b'])::enum('a', 'b', 'c') x"


@pytest.mark.parametrize(
    ("actual", "wanted", "status"),
    [
        ("varchar", "text", "pass"),
        ("varchar", "string", "pass"),
        ("varchar", "varchar(10)", "pass"),
        ("integer", "int4", "pass"),
        ("bigint", "int8", "pass"),
        ("float", "real", "pass"),
        ("double", "double precision", "pass"),
        ("boolean", "bool", "pass"),
        ("decimal(6,2)", "numeric", "pass"),
        ("timestamp_ns", "timestamp", "pass"),
        ("timestamptz", "timestamp with time zone", "pass"),
        ("varchar[]", "text[]", "pass"),
        ("struct(a int)", "struct", "pass"),
        ("struct(a int)", "struct(a integer)", "pass"),
        ("timestamptz", "timestamp", "fail"),
        ("timestamp", "timestamptz", "fail"),
        ("uinteger", "integer", "fail"),
        ("float", "double", "fail"),
        ("integer[]", "integer", "fail"),
        ("integer[]", "text[]", "fail"),
        ("integer", "no such type", "fail"),
    ],
)
def test_type_names(check, actual, wanted, status):
    entry = f"expect_column_values_to_be_of_type: {{column_name: x, column_type: '{wanted}'}}"
    assert check(f"select null::{actual} x", entry).status == status


@pytest.mark.parametrize(
    ("query", "entry", "failures"),
    [
        (STRUCT, "expect_column_to_exist: {column_name: address.zip}", 0),
        (STRUCT, "expect_column_to_exist: {column_name: address.street}", 1),
        (STRUCT, "accepted_range: {column_name: address.zip, min_value: 2}", 1),
        (STRUCT, "equality: {compare_model: t}", 0),
        (ENUM, "accepted_values: {column_name: x, values: [a, z]}", 1),
        (ENUM, "expect_column_distinct_values_to_equal_set: {column_name: x, value_set: [a, c, z]}", 3),
        (ENUM, "expect_column_most_common_value_to_be_in_set: {column_name: x, value_set: [a, z]}", 0),
        (ENUM, "expect_column_value_lengths_to_equal: {column_name: x, value: 1}", 0),
        ("select uuid() x", "expect_column_values_to_match_format: {column_name: x, format: uuid}", 0),
        (
            "select * from (values (1, 5::ubigint), (2, 4::ubigint)) v(s, x)",
            "expect_column_values_to_be_increasing: {column_name: x, sort_column: s, step: 1}",
            1,
        ),
    ],
)
def test_failures(check, query, entry, failures):
    result = check(query, entry)
    assert (result.status, result.failures) == ("fail" if failures else "pass", failures), result.message
