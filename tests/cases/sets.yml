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
