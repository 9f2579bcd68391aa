expression_is_true:
  - arguments: {expression: a < b}
    columns: {a: int, b: int}
    passing: {rows: [[1, 2]]}
    failing: {rows: [[1, 2], [2, 2], [3, 2]], failures: 2}
    nulls: {rows: [[1, null]], status: pass, rows_skipped: 1}
    nulls_fail: {arguments: {nulls: fail}, rows: [[1, null]], failures: 1}
    empty: {status: pass}
    is_not_null: {arguments: {expression: b is not null}, rows: [[1, null]], failures: 1}
    under_a_column: {arguments: {column_name: b, expression: is not null}, rows: [[1, null], [1, 1]], failures: 1}
    test_condition: {arguments: {expression: a + b, test_condition: = 3}, rows: [[1, 2], [2, 2], [1, null]], failures: 1, rows_skipped: 1}
    test_condition_on_null: {arguments: {expression: a + b, test_condition: is not null}, rows: [[1, 2], [1, null]], failures: 1}
    window: {arguments: {expression: b > lag(b) over (order by a)}, rows: [[1, 5], [2, 4], [3, 6]], failures: 1, rows_skipped: 1}
    filtered: {arguments: {row_condition: a < 2}, rows: [[1, 2], [3, 2]], status: pass}
    unknown_column: {arguments: {expression: z > 0}, status: error}
  - arguments: {expression: sum(b) > 2, group_by_columns: [a]}
    columns: {a: int, b: int}
    aggregate: {rows: [[1, 2], [1, 2], [2, 2], [null, 1]], failures: 2}
    no_groups: {status: fail}
    aggregate_is_not_null: {arguments: {expression: max(b), test_condition: is not null}, rows: [[1, 2], [2, null]], failures: 1}

expression_between:
  arguments: {expression: x * 2, min_value: 0, max_value: 0.6}
  columns: {x: double}
  passing: {rows: [0, 0.3]}
  failing: {rows: [-1, 0.1, NaN], failures: 2}
  nulls: {rows: [null], status: pass, rows_skipped: 1}
  empty: {status: pass}
  strictly: {arguments: {strictly: true}, rows: [0, 0.1], failures: 1}
  aggregate: {arguments: {expression: sum(x), max_value: 0.3}, rows: [0.1, 0.2], status: pass}
  aggregate_of_nothing: {arguments: {expression: sum(x)}, status: fail}
  per_group: {arguments: {expression: count(*), max_value: 1, group_by_columns: [x]}, rows: [1, 1, 2], failures: 1}

expect_query_to_return_no_rows:
  arguments: {query: "select x from {table} where x < 0"}
  columns: {x: int}
  passing: {rows: [1]}
  failing: {rows: [-1, -1, 1], failures: 2, sample: [{x: -1}, {x: -1}]}
  nulls: {arguments: {query: "select x from {table}"}, rows: [null], failures: 1}
  empty: {status: pass}
  filtered: {arguments: {row_condition: x <> -1}, rows: [-1, -2], failures: 1}
  own_with: {arguments: {query: "with q as (select x from {table}) select * from q; -- all"}, rows: [1], failures: 1}
  clock: {arguments: {query: "select x from {table} where x > current_date"}, columns: {x: date}, rows: [2024-03-15, 2024-03-16], failures: 1}

expect_query_value_to_be_between:
  arguments: {query: "select sum(x) from {table}", min_value: 0, max_value: 0.3}
  columns: {x: double}
  passing: {rows: [0.1, 0.2], observed: 0.3}
  failing: {rows: [1], failures: 1}
  nulls: {rows: [null], status: fail, observed: null}
  empty: {status: fail}
  empty_under_a_filter: {arguments: {where: x > 5}, rows: [1], status: warn}
  nan: {arguments: {max_value: null}, rows: [NaN], status: fail}
  several_rows: {arguments: {query: "select x from {table}"}, rows: [0, 0], status: error}
  several_columns: {arguments: {query: "select 0 as a, 0 as b"}, status: error}
