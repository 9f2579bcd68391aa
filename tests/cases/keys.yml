unique:
  arguments: {column_name: x}
  columns: {x: int}
  passing: {rows: [1, 2]}
  failing: {rows: [1, 1, 1, 2], failures: 1, rows_failed: 3, sample: [{x: 1, rows: 3}]}
  nulls: {rows: [null, null, 1], status: pass, rows_evaluated: 1, rows_skipped: 2}
  nulls_fail: {arguments: {nulls: fail}, rows: [null, 1, 1, 2], failures: 2, rows_failed: 3, rows_skipped: 0}
  nulls_fail_alone: {arguments: {nulls: fail}, rows: [null, 1], failures: 1, sample: [{x: null}]}
  empty: {status: pass}
  mostly_counts_every_repeated_row: {arguments: {mostly: 0.75}, rows: [1, 1, 2, 3], status: fail}
  within_groups:
    arguments: {group_by: g}
    columns: {g: text, x: int}
    rows: [[a, 1], [b, 1], [b, 2], [b, 2], [b, null], [a, null], [a, null]]
    failures: 1
    rows_failed: 2
    sample: [{g: b, rows_failed: 2, rows_evaluated: 3}]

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

unique_combination_of_columns:
  arguments: {combination_of_columns: [a, b]}
  columns: {a: text, b: text}
  passing: {rows: [[a, bc], [ab, c]]}
  failing: {rows: [[a, b], [a, b], [a, b], [b, a]], failures: 1, rows_failed: 3, sample: [{a: a, b: b, rows: 3}]}
  nulls: {rows: [[null, null], [null, null], [a, null], [a, null]], failures: 2, rows_skipped: 0}
  empty: {arguments: {quote_columns: true}, status: pass}

functional_dependency:
  arguments: {column_name: a, determines: b}
  columns: {a: int, b: text, c: boolean}
  passing: {rows: [[1, p, true], [1, p, false], [2, p, true]]}
  failing: {rows: [[1, p, true], [1, q, true], [1, q, true], [2, p, true]], failures: 1, rows_failed: 3}
  nulls: {rows: [[null, p, true], [null, q, true], [1, p, true], [1, null, true]], status: pass, rows_skipped: 3}
  empty: {status: pass}
  several_dependents: {arguments: {determines: [b, c]}, rows: [[1, p, true], [1, p, false]], failures: 1}
  composite_key: {arguments: {column_name: [a, c]}, rows: [[1, p, true], [1, q, false]], status: pass}
  within_groups: {arguments: {group_by: c}, rows: [[1, p, true], [1, q, false], [1, r, false]], failures: 1, rows_failed: 2}
  null_hides_no_conflict: {arguments: {determines: [b, c]}, rows: [[1, p, null], [1, q, true]], failures: 1}
  null_in_a_group_is_no_conflict: {arguments: {group_by: c}, rows: [[1, p, true], [1, null, true]], status: pass, rows_skipped: 1}
  nulls_fail_within_groups: {arguments: {determines: [b, c], group_by: a % 2, nulls: fail}, rows: [[1, p, null], [1, q, true]], failures: 1, rows_failed: 1}

relationships_where:
  arguments: {column_name: x, to: other, field: x, from_condition: x > 0, to_condition: x < 3}
  columns: {x: int}
  other: [1, 2, 3]
  passing: {rows: [1, 2, -1], rows_evaluated: 2}
  failing: {rows: [1, 3, 3, 4], failures: 3}
  nulls: {arguments: {from_condition: null}, rows: [null], status: pass, rows_skipped: 1}
  empty: {status: pass}
  condition_names_a_child_column: {arguments: {to_condition: y = 1}, columns: {x: int, y: int}, other_columns: {x: int}, other: [1], rows: [[1, 1]], status: error}
