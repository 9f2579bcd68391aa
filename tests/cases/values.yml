not_null:
  arguments: {column_name: x}
  columns: {x: int}
  passing: {rows: [1, 0], observed: 0, rows_evaluated: 2, message: x has a value in all 2 rows}
  failing: {rows: [1, null, null], failures: 2, rows_evaluated: 3, rows_skipped: 0}
  nulls: {rows: [null], status: fail}
  empty: {status: pass, rows_evaluated: 0, failures: 0, observed: 0}
  nan_is_not_null: {columns: {x: double}, rows: [NaN], status: pass}
  per_group:
    arguments: {group_by: g}
    columns: {g: text, x: int}
    rows: [[a, 1], [b, null], [b, null], [null, null]]
    failures: 2
    rows_failed: 3
    groups_evaluated: 3
    sample: [{g: b, rows_failed: 2, rows_evaluated: 2}, {g: null, rows_failed: 1, rows_evaluated: 1}]
  mostly_per_group:
    arguments: {group_by: g, mostly: 0.5}
    columns: {g: text, x: int}
    rows: [[a, 1], [a, null], [b, 1], [b, null], [b, null]]
    sample: [{g: b, rows_failed: 2, rows_evaluated: 3}]

expect_column_values_to_be_between:
  - arguments: {column_name: x, min_value: 0, max_value: 5}
    columns: {x: int}
    passing: {rows: [0, 5]}
    failing: {rows: [-1, 3, 6], failures: 2}
    nulls: {rows: [1, null], status: pass, rows_evaluated: 1, rows_skipped: 1}
    nulls_fail: {arguments: {nulls: fail}, rows: [1, null], failures: 1, rows_skipped: 0}
    empty: {status: pass}
    strictly: {arguments: {strictly: true}, rows: [0, 1, 5], failures: 2}
    fraction: {arguments: {max_value: 4.5}, rows: [4, 5], failures: 1}
    nan: {arguments: {max_value: null}, columns: {x: double}, rows: [1, NaN, Infinity], failures: 1}
    single_precision: {arguments: {max_value: 0.1}, columns: {x: float}, rows: [0.1], status: pass}
    large: {arguments: {max_value: 9007199254740992}, columns: {x: bigint}, rows: [9007199254740993], failures: 1}
    nan_against_a_null_bound: {arguments: {max_value: y}, columns: {x: double, y: double}, rows: [[NaN, null]], status: fail}
    group_of_nulls: {arguments: {group_by: g}, columns: {g: text, x: int}, rows: [[a, 1], [b, null]], status: pass, groups_evaluated: 1, groups_skipped: 1}
    column_bound:
      arguments: {max_value: y}
      columns: {x: int, y: int}
      rows: [[1, 2], [3, 2], [1, null], [-1, null]]
      failures: 2
      rows_skipped: 1
  - arguments: {column_name: x, min_value: 2024-01-01, max_value: current_date}
    columns: {x: date}
    dates: {rows: [2023-12-31, 2024-01-01, 2024-03-15, 2024-03-16], failures: 2}
    now_as_a_date: {arguments: {min_value: "now() - interval '1' day"}, rows: [2024-03-13, 2024-03-14], failures: 1}
    zoned_bound:
      arguments: {min_value: "2024-01-01T00:00:00+02:00"}
      columns: {x: timestamp}
      rows: ["2023-12-31 21:59:59", "2023-12-31 22:00:00"]
      failures: 1

expect_column_pair_values_A_to_be_greater_than_B:
  arguments: {column_A: a, column_B: b}
  columns: {a: double, b: double}
  passing: {rows: [[2, 1]]}
  failing: {rows: [[1, 1], [0, 1], [2, 1]], failures: 2}
  nulls: {rows: [[null, 1], [1, null]], status: pass, rows_skipped: 2}
  empty: {status: pass}
  or_equal: {arguments: {or_equal: true}, rows: [[1, 1]], status: pass}
  nan: {arguments: {or_equal: true}, rows: [[NaN, 1], [1, NaN], [NaN, NaN]], failures: 3}

expect_column_values_to_be_null:
  arguments: {column_name: x}
  columns: {x: text}
  passing: {rows: [null, null], rows_evaluated: 2}
  failing: {rows: [null, "", a], failures: 2}
  nulls: {arguments: {mostly: 0.5}, rows: [null, a], status: pass, rows_skipped: 0}
  empty: {status: pass, rows_evaluated: 0}
  nan: {columns: {x: double}, rows: [NaN], failures: 1}

accepted_range:
  arguments: {column_name: x, min_value: 0, max_value: 0.3}
  columns: {x: "decimal(6,3)"}
  passing: {rows: [0, 0.3]}
  failing: {rows: [-0.001, 0.301, 0.1], failures: 2}
  nulls: {rows: [null], status: pass, rows_skipped: 1}
  empty: {status: pass}
  exclusive: {arguments: {inclusive: false}, rows: [0, 0.1, 0.3], failures: 2}
  not_finite: {arguments: {min_value: null}, columns: {x: double}, rows: [NaN, Infinity, -Infinity], failures: 2}
  two_columns: {arguments: {column_name: "x, y"}, columns: {x: int, y: int}, rows: [[0, 0]], status: error}

expect_column_pair_values_to_be_equal:
  arguments: {column_A: a, column_B: b}
  columns: {a: int, b: "decimal(4,2)"}
  passing: {rows: [[1, 1.0]]}
  failing: {rows: [[1, 1.01], [2, 2], [3, 0]], failures: 2}
  nulls: {rows: [[null, 1], [1, null], [null, null]], status: pass, rows_skipped: 3}
  nulls_fail: {arguments: {nulls: fail}, rows: [[null, 1], [null, null], [1, 1]], failures: 2}
  empty: {status: pass}
  zones: {columns: {a: timestamptz, b: timestamp}, arguments: {timezone: Asia/Tokyo}, rows: [["2024-01-01 00:00:00+00:00", "2024-01-01 09:00:00"]], status: pass}

expect_column_pair_values_to_be_in_set:
  arguments: {column_A: a, column_B: b, value_pairs_set: [[1, p], [2, "'q'"], [2, "it's"]]}
  columns: {a: int, b: text}
  passing: {rows: [[1, p], [2, q], [2, "it's"]]}
  failing: {rows: [[1, q], [2, p], [1, p]], failures: 2}
  nulls: {rows: [[1, null], [null, p]], status: pass, rows_skipped: 2}
  null_listed: {arguments: {value_pairs_set: [[1, null]], nulls: fail}, rows: [[1, null], [2, null]], failures: 1}
  empty: {status: pass}
  impossible_member: {arguments: {value_pairs_set: [[1.5, p]]}, rows: [[1, p], [2, p]], failures: 2}

expect_select_column_values_to_be_unique_within_record:
  arguments: {column_list: [a, b, c]}
  columns: {a: int, b: int, c: int}
  passing: {rows: [[1, 2, 3], [1, 2, 3]]}
  failing: {rows: [[1, 2, 1], [1, 1, 1], [1, 2, 3]], failures: 2}
  nulls: {rows: [[1, null, 2], [null, null, null], [1, null, 1]], failures: 1, rows_skipped: 1}
  any_missing: {arguments: {ignore_row_if: any_value_is_missing, quote_columns: true}, rows: [[1, null, 1]], status: pass}
  empty: {status: pass}
  listed_in_one_text: {arguments: {column_list: ["a, b"]}, rows: [[1, 1, 2]], failures: 1}
