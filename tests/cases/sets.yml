expect_column_values_to_be_in_set:
  arguments: {column_name: x, value_set: [a, "it's", 'b\']}
  columns: {x: text}
  passing: {rows: [a, "it's", 'b\']}
  failing: {rows: [a, A, A], failures: 2}
  nulls: {rows: [a, null], status: fail, failures: 1}
  nulls_skip: {arguments: {nulls: skip}, rows: [a, null], status: pass, rows_skipped: 1}
  null_listed: {arguments: {value_set: [a, null]}, rows: [a, null], status: pass, rows_evaluated: 2}
  empty: {status: pass}
  quoted_numbers: {arguments: {value_set: ["1", 2.0]}, columns: {x: int}, rows: [1, 2], status: pass}
  no_rounding: {arguments: {value_set: [1.5, x]}, columns: {x: int}, rows: [1, 2], failures: 2}
  decimals: {arguments: {value_set: [0.105, 0.2]}, columns: {x: "decimal(4,2)"}, rows: [0.1, 0.11, 0.2], failures: 2}
  single_precision: {arguments: {value_set: [0.1]}, columns: {x: float}, rows: [0.1], status: pass}
  time_is_no_date: {arguments: {value_set: ["2024-01-01 10:00"]}, columns: {x: date}, rows: [2024-01-01], failures: 1}
  sql_members: {arguments: {value_set: [1 + 1, "nullif(1, 1)"], quote_values: false}, columns: {x: int}, rows: [2, 3], failures: 1}

expect_column_distinct_values_to_be_in_set:
  arguments: {column_name: x, value_set: [a]}
  columns: {x: text}
  passing: {rows: [a, a]}
  failing: {rows: [a, b, b, c], failures: 2, rows_failed: 3, sample: [{x: b, rows: 2}, {x: c, rows: 1}]}
  nulls: {rows: [a, null, null], status: fail, failures: 1}
  empty: {status: pass}

accepted_values:
  arguments: {column_name: x, values: [a]}
  columns: {x: text}
  passing: {rows: [a]}
  failing: {rows: [b, b], failures: 1, rows_failed: 2}
  nulls: {rows: [a, null], status: pass, rows_skipped: 1}
  empty: {status: pass}
  booleans: {arguments: {values: [true]}, columns: {x: boolean}, rows: [true, false], failures: 1}

expect_column_values_to_not_be_in_set:
  arguments: {column_name: x, value_set: [a, a]}
  columns: {x: text}
  passing: {rows: [b]}
  failing: {rows: [a, a, b], failures: 2}
  nulls: {rows: [null], status: pass, rows_skipped: 1}
  null_listed: {arguments: {value_set: [a, null]}, rows: [null, b], failures: 1}
  empty: {status: pass}

not_accepted_values:
  arguments: {column_name: x, values: [a, b]}
  columns: {x: text}
  passing: {rows: [c, A]}
  failing: {rows: [a, a, b, c], failures: 2, rows_failed: 3}
  nulls: {rows: [null], status: pass, rows_skipped: 1}
  empty: {status: pass}
  sql_members: {arguments: {values: [1 + 1], quote: false}, columns: {x: int}, rows: [2, 3], failures: 1}

expect_column_distinct_values_to_contain_set:
  - arguments: {column_name: x, value_set: [1, 2]}
    columns: {x: int}
    passing: {rows: [1, 2, 2, 3]}
    failing: {rows: [1, 3], failures: 1, sample: [{x: "2", problem: missing}]}
    nulls: {rows: [1, 2, null], status: pass}
    null_listed: {arguments: {value_set: [1, null]}, rows: [1], failures: 1}
    null_listed_and_found: {arguments: {value_set: [null]}, rows: [null], status: pass}
    empty: {status: fail, failures: 2}
    empty_under_a_filter: {arguments: {row_condition: x > 5}, rows: [1, 2], status: fail, failures: 2}
    impossible_members: {arguments: {value_set: [1.5, z, 2, 2.0]}, rows: [2, null], failures: 2}
    sql_members: {arguments: {value_set: [1 + 1], quote_values: false}, rows: [2], status: pass}
    single_precision: {arguments: {value_set: [0.1, .nan]}, columns: {x: float}, rows: [0.1, NaN], status: pass}
    dates: {arguments: {value_set: [2024-01-01, 2024-01-02]}, columns: {x: date}, rows: [2024-01-01], failures: 1}
  - arguments: {column_name: x, value_set: [1, 2], group_by: g}
    columns: {g: text, x: int}
    per_group: {rows: [[a, 1], [a, 2], [b, 9], [null, 1]], failures: 2, groups_evaluated: 3}
    no_groups: {status: fail}

expect_column_distinct_values_to_equal_set:
  arguments: {column_name: x, value_set: [a, b]}
  columns: {x: text}
  passing: {rows: [b, a, a]}
  failing: {rows: [a, c, c], failures: 2, sample: [{x: b, problem: missing}, {x: c, problem: not in the set}]}
  nulls: {rows: [a, b, null], status: fail, failures: 1}
  nulls_skip: {arguments: {nulls: skip}, rows: [a, b, null], status: pass}
  null_listed: {arguments: {value_set: [a, null]}, rows: [a, null], status: pass}
  empty: {status: fail, failures: 2}
  booleans: {arguments: {value_set: [true, false]}, columns: {x: boolean}, rows: [true], failures: 1}

expect_column_most_common_value_to_be_in_set:
  arguments: {column_name: x, value_set: [a]}
  columns: {x: text}
  passing: {rows: [a, a, b]}
  failing: {rows: [a, b, b], failures: 1, sample: [{x: b, rows: 2}]}
  nulls: {rows: [a, null, null], status: pass}
  only_nulls: {rows: [null], status: fail}
  empty: {status: fail}
  empty_under_a_filter: {arguments: {row_condition: x = 'z'}, rows: [a], status: warn}
  ties: {rows: [a, b, c], failures: 2}
  top_two: {arguments: {top_n: 2, data_type: text}, rows: [a, a, a, b, b, c], failures: 1}
  tie_fills_the_top: {arguments: {top_n: 2, value_set: [a, b]}, rows: [a, a, b, b, c], status: pass}
  per_group: {arguments: {group_by: g}, columns: {g: int, x: text}, rows: [[1, a], [1, a], [1, b], [2, b], [2, c]], failures: 1}
