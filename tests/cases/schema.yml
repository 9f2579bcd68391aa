# These kinds read no rows, so NULLs and an empty table change nothing.
expect_column_to_exist:
  arguments: {column_name: B}
  columns: {a: int, b: text}
  passing: {rows: [[1, p]], observed: 2}
  failing: {arguments: {column_name: c}, failures: 1}
  nulls: {rows: [[null, null]], status: pass}
  empty: {status: pass}
  in_place: {arguments: {column_index: 2, transform: lower}, status: pass}
  misplaced: {arguments: {column_index: 1}, status: fail}
  expression: {arguments: {column_name: a + 1}, status: fail}

expect_table_column_count_to_be_between:
  arguments: {min_value: 1, max_value: 2}
  columns: {a: int, b: text}
  passing: {rows: [[1, p]], observed: 2}
  failing: {arguments: {max_value: 1}}
  nulls: {rows: [[null, null]], status: pass}
  empty: {status: pass}
  strictly: {arguments: {strictly: true}, status: fail}

expect_table_column_count_to_equal:
  arguments: {value: 1}
  columns: {a: int}
  passing: {rows: [1]}
  failing: {arguments: {value: 2}, observed: 1}
  nulls: {rows: [null], status: pass}
  empty: {status: pass}

expect_table_column_count_to_equal_other_table:
  arguments: {compare_model: other}
  columns: {a: int}
  other_columns: {z: text}
  other: []
  passing: {rows: [1]}
  failing: {columns: {a: int, b: int}, observed: 2}
  nulls: {rows: [null], status: pass}
  empty: {status: pass}

expect_table_columns_to_contain_set:
  arguments: {column_list: [B]}
  columns: {a: int, b: text}
  passing: {rows: [[1, p]]}
  failing: {arguments: {column_list: [a, c, d]}, failures: 2}
  nulls: {rows: [[null, null]], status: pass}
  empty: {status: pass}

expect_table_columns_to_not_contain_set:
  arguments: {column_list: [c]}
  columns: {a: int, b: text}
  passing: {rows: [[1, p]]}
  failing: {arguments: {column_list: [A, '"b"', c]}, failures: 2}
  nulls: {rows: [[null, null]], status: pass}
  empty: {status: pass}

expect_table_columns_to_match_set:
  arguments: {column_list: [b, A], transform: lower}
  columns: {a: int, b: text}
  passing: {rows: [[1, p]]}
  failing: {arguments: {column_list: [a, c]}, sample: [{column: c, problem: is missing}, {column: b, problem: is not expected}]}
  nulls: {rows: [[null, null]], status: pass}
  empty: {status: pass}

expect_table_columns_to_match_ordered_list:
  arguments: {column_list: [A, b]}
  columns: {a: int, b: text}
  passing: {rows: [[1, p]]}
  failing: {arguments: {column_list: [b, a]}, failures: 2}
  nulls: {rows: [[null, null]], status: pass}
  empty: {status: pass}
  extra_column: {arguments: {column_list: [a]}, failures: 1}

expect_column_values_to_be_of_type:
  arguments: {column_name: x, column_type: decimal}
  columns: {x: "decimal(6,2)"}
  passing: {rows: [1]}
  failing: {columns: {x: double}}
  nulls: {rows: [null], status: pass}
  empty: {status: pass}
  same_precision: {arguments: {column_type: "decimal(6, 2)"}, status: pass}
  other_precision: {arguments: {column_type: "decimal(6,3)"}, status: fail}
  missing_column: {arguments: {column_name: y}, status: error}

expect_column_values_to_be_in_type_list:
  arguments: {column_name: x, column_type_list: [date, int]}
  columns: {x: int}
  listed: {status: pass}
  not_listed: {columns: {x: bigint}, status: fail}

expect_table_schema_to_match:
  arguments: {columns: {A: int, b: null}}
  columns: {a: int, b: text}
  passing: {rows: [[1, p]]}
  failing: {arguments: {columns: {a: date, c: int}}, failures: 3}
  nulls: {rows: [[null, null]], status: pass}
  empty: {status: pass}
  extra_allowed: {arguments: {columns: {a: int}, allow_extra_columns: true}, status: pass}
