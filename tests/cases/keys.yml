unique:
  arguments: {column_name: x}
  columns: {x: int}
  passing: {rows: [1, 2]}
  failing: {rows: [1, 1, 1, 2], failures: 1, rows_failed: 3, sample: [{x: 1, rows: 3}]}
  nulls: {rows: [null, null, 1], status: pass, rows_skipped: 2}
  nulls_fail: {arguments: {nulls: fail}, rows: [null, 1, 1, 2], failures: 2, rows_failed: 3}
  empty: {status: pass}
  mostly_counts_every_repeated_row: {arguments: {mostly: 0.75}, rows: [1, 1, 2, 3], status: fail}
  within_groups:
    arguments: {group_by: g}
    columns: {g: text, x: int}
    rows: [[a, 1], [b, 1], [b, 2], [b, 2], [b, null], [a, null], [a, null]]
    failures: 1
    rows_failed: 2

expect_compound_columns_to_be_unique:
  arguments: {column_list: [a, b]}
  columns: {a: int, b: int}
  passing: {rows: [[1, 11], [11, 1]]}
  failing: {rows: [[1, 1], [1, 1], [1, 2]], failures: 1}
  nulls: {rows: [[1, null], [1, null], [null, null], [null, null]], failures: 1, rows_skipped: 2}
  any_missing: {arguments: {ignore_row_if: any_value_is_missing}, rows: [[1, null], [1, null]], status: pass}
  empty: {status: pass}

relationships:
  arguments: {column_name: x, to: other, field: x}
  columns: {x: int}
  other: [1, 1, 2, null]
  passing: {rows: [1, 2, 2], rows_evaluated: 3}
  failing: {rows: [1, 3, 3], failures: 2}
  nulls: {rows: [null], status: pass, rows_skipped: 1}
  empty: {status: pass}
  empty_parent: {rows: [1], other: [], failures: 1}
  field_only_in_child: {rows: [1], other_columns: {y: int}, other: [1], status: error}
  composite:
    arguments: {column_name: [a, b], field: [b, a]}
    columns: {a: int, b: int}
    rows: [[1, 2], [2, 1], [9, null]]
    other: [[2, 1]]
    failures: 1
    rows_skipped: 1
