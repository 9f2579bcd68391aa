expect_table_row_count_to_be_between:
  arguments: {min_value: 1, max_value: 2}
  columns: {x: int}
  passing: {rows: [1, 2], observed: 2}
  failing: {rows: [1, 2, 3], observed: 3, failures: 1}
  nulls: {rows: [null], status: pass}
  empty: {status: fail, observed: 0}
  zero_is_true_under_a_filter: {arguments: {where: x > 5}, rows: [1], status: fail, observed: 0}
  no_groups: {arguments: {group_by: x}, status: fail, observed: null}
  bound_that_is_null: {arguments: {min_value: "nullif(1, 1)"}, rows: [1], status: fail}

expect_table_row_count_to_equal:
  arguments: {value: 2}
  columns: {x: int}
  passing: {rows: [1, 2]}
  failing: {rows: [1]}
  nulls: {arguments: {group_by: x}, rows: [1, 1, null], failures: 1, sample: [{x: null, observed: 1}]}
  empty: {arguments: {value: 0}, status: pass}
