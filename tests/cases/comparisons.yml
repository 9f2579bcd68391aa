expect_table_row_count_to_equal_other_table:
  arguments: {compare_model: other}
  columns: {x: int}
  other: [1, 2]
  passing: {rows: [5, 6], observed: 2}
  failing: {rows: [5], failures: 1, message: "The row count is 1, which is not that of other (2)"}
  nulls: {arguments: {group_by: x}, rows: [1, null], other: [null, 1], status: pass}
  empty: {other: [], status: pass, observed: 0}
  factor: {arguments: {factor: 0.5}, rows: [1], status: pass}
  one_sided_groups: {arguments: {group_by: x}, rows: [1, 3], sample: [{x: 2, observed: 0, other: 1}, {x: 3, observed: 1, other: 0}]}
  row_condition_is_copied: {arguments: {row_condition: x = 1}, rows: [1, 7, 7], status: pass}
  where_is_not_copied: {arguments: {where: x = 7}, rows: [1, 7, 7], status: pass}
  own_arguments: {arguments: {group_by: x, compare_group_by: x + 1, compare_row_condition: x = 1}, rows: [2], status: pass}

equal_rowcount:
  arguments: {compare_model: other}
  columns: {x: int}
  other: [1, 1, 2]
  passing: {rows: [7, 8, 9]}
  failing: {rows: [1], failures: 2}
  nulls: {arguments: {group_by_columns: [x]}, rows: [null], other: [null], status: pass}
  empty: {status: fail, failures: 3}
  both_empty: {other: [], status: pass}
  one_sided_groups: {arguments: {group_by_columns: [x]}, rows: [2, 3], failures: 3}

fewer_rows_than:
  arguments: {compare_model: other}
  columns: {x: int}
  other: [1, 1]
  passing: {rows: [1]}
  failing: {rows: [1, 2, 3, 4, 5], failures: 3}
  nulls: {rows: [null, null], status: fail, failures: 1}
  empty: {status: pass}
  both_empty: {other: [], status: fail}
  one_sided_groups: {arguments: {group_by_columns: [x]}, rows: [2, 2], failures: 2}

expect_column_distinct_count_to_equal_other_table:
  arguments: {column_name: x, compare_model: other}
  columns: {x: int}
  other: [1, 2, 2]
  passing: {rows: [8, 9], observed: 2}
  failing: {rows: [8, 8], failures: 1}
  nulls: {rows: [8, 9, null], status: pass}
  empty: {status: fail, observed: 0}
  own_arguments: {arguments: {compare_column_name: y, compare_row_condition: y > 1}, other_columns: {y: int}, other: [1, 2], rows: [8], status: pass}
  same_table: {arguments: {compare_model: null, compare_column_name: x % 2}, rows: [1, 3], status: fail}

expect_table_aggregation_to_equal_other_table:
  - arguments: {expression: sum(x), compare_model: other}
    columns: {x: double}
    other: [0.3]
    passing: {rows: [0.1, 0.2]}
    failing: {rows: [0.31], failures: 1}
    nulls: {rows: [null], status: fail}
    empty: {other: [], status: fail}
    nan: {rows: [NaN], other: [NaN], status: fail}
    undefined_is_not_zero: {rows: [null], other: [0], status: fail, observed: null}
    at_the_tolerance: {arguments: {tolerance: 0.1}, rows: [0.4], status: pass}
    past_the_tolerance: {arguments: {tolerance: 0.1}, rows: [0.41], status: fail}
    percent: {arguments: {tolerance_percent: 0.1}, rows: [-100], other: [-110], status: pass}
    percent_of_a_negative: {arguments: {tolerance_percent: 0.1}, rows: [-100], other: [-111], status: fail}
    percent_of_zero: {arguments: {tolerance_percent: 0.1}, rows: [0], status: fail}
    percent_of_infinity: {arguments: {tolerance_percent: 0.1}, rows: [Infinity], status: fail}
    own_expression: {arguments: {compare_expression: count(*)}, rows: [1], status: pass}
    dates: {arguments: {expression: max(x)}, columns: {x: date}, rows: [2024-01-01], other: [2024-01-02], status: fail}
    not_an_aggregate: {arguments: {expression: x}, rows: [0.3], status: error}
  - arguments: {expression: sum(x), compare_model: other, group_by: g}
    columns: {g: text, x: int}
    one_sided_groups: {rows: [[a, 0], [b, 1], [null, 2]], other: [[null, 2], [c, 3]], failures: 2}
    undefined_group: {rows: [[a, 1], [b, null]], other: [[a, 1], [b, null]], status: pass, groups_skipped: 1}
    undefined_group_fails: {arguments: {on_empty: fail}, rows: [[a, 1], [b, null]], other: [[a, 1], [b, null]], status: fail, failures: 1}
    against_a_count_per_group: {arguments: {compare_expression: count(*)}, rows: [[a, 2]], other: [[a, 7], [a, 7]], status: pass}

cardinality_equality:
  arguments: {column_name: x, to: other, field: y}
  columns: {x: int}
  other_columns: {y: bigint}
  other: [1, 1, 2]
  passing: {rows: [2, 1, 1]}
  failing: {rows: [1, 2, 3], failures: 3}
  nulls: {rows: [1, 1, 2, null], failures: 1}
  nulls_match: {rows: [null], other: [null], status: pass}
  empty: {failures: 2}
  both_empty: {other: [], status: pass}

equality:
  arguments: {compare_model: other}
  columns: {a: text, b: double}
  other: [[p, 1.001], [q, 2]]
  passing: {rows: [[q, 2], [p, 1.001]]}
  failing: {rows: [[p, 1], [q, 2]], failures: 2}
  nulls: {rows: [[null, null], [p, NaN]], other: [[p, NaN], [null, null]], status: pass}
  empty: {failures: 2}
  both_empty: {other: [], status: pass, message: "Nothing to measure: neither side has any rows"}
  repeated_rows: {rows: [[p, 1.001], [q, 2], [q, 2], [q, 2]], failures: 2}
  precision: {arguments: {precision: 2}, rows: [[p, 1.002], [q, 2]], status: pass}
  precision_across_types: {arguments: {precision: 2}, columns: {b: float}, other_columns: {b: "decimal(6,3)"}, rows: [0.1], other: [0.101], status: pass}
  compare_columns: {arguments: {compare_columns: [a]}, rows: [[p, 0], [q, 0]], status: pass}
  exclude_columns: {arguments: {exclude_columns: [B]}, rows: [[p, 0], [q, 0]], status: pass}
  unknown_column: {arguments: {exclude_columns: [z]}, status: error}
  columns_in_another_order: {other_columns: {b: double, a: text}, rows: [[p, 1]], other: [[1, p]], status: pass}
