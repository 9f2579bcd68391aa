expect_column_unique_value_count_to_be_between:
  arguments: {column_name: x, min_value: 1, max_value: 2}
  columns: {x: text}
  passing: {rows: [a, a, A], observed: 2}
  failing: {rows: [a, b, c], observed: 3, failures: 1}
  nulls: {rows: [null], status: fail, observed: 0}
  empty: {status: fail, observed: 0}
  strictly: {arguments: {strictly: true, min_value: 0}, rows: [a, b], status: fail}

expect_column_distinct_count_to_equal:
  arguments: {column_name: x, value: 2}
  columns: {x: double}
  passing: {rows: [1, 1, 2]}
  failing: {rows: [1, 1], observed: 1}
  nulls: {rows: [1, 2, null], status: pass, rows_skipped: 1}
  empty: {arguments: {value: 0}, status: pass}
  nan_is_one_value: {rows: [NaN, NaN, 1], status: pass}

expect_column_distinct_count_to_be_greater_than:
  arguments: {column_name: x, value: 1}
  columns: {x: int}
  passing: {rows: [1, 2]}
  failing: {rows: [1, 1]}
  nulls: {rows: [1, null], status: fail}
  empty: {status: fail, observed: 0}

expect_column_distinct_count_to_be_less_than:
  arguments: {column_name: x, value: 2}
  columns: {x: int}
  passing: {rows: [1, 1]}
  failing: {rows: [1, 2]}
  nulls: {rows: [1, null], status: pass}
  empty: {status: pass, observed: 0}

not_constant:
  arguments: {column_name: x}
  columns: {x: int}
  passing: {rows: [1, 2]}
  failing: {rows: [1, 1], failures: 1}
  nulls: {rows: [1, null], status: fail}
  empty: {status: fail}
  per_group: {arguments: {group_by_columns: [g]}, columns: {g: text, x: int}, rows: [[a, 1], [a, 2], [b, 3], [c, null]], failures: 2}

expect_column_proportion_of_unique_values_to_be_between:
  arguments: {column_name: x, min_value: 0.5, max_value: 0.75}
  columns: {x: int}
  passing: {rows: [1, 1, 2, 3], observed: 0.75}
  failing: {rows: [1, 1, 1]}
  nulls: {rows: [1, 1, null, null], status: pass, observed: 0.5}
  only_nulls: {rows: [null], status: fail, observed: null}
  empty: {status: fail, observed: null}
  strictly: {arguments: {strictly: true}, rows: [1, 1], status: fail}
  undefined_group_fails: {arguments: {group_by: g, on_empty: fail}, columns: {g: text, x: int}, rows: [[a, 1], [a, 1], [b, null]], failures: 1}

not_null_proportion:
  arguments: {column_name: x, at_least: 0.6}
  columns: {x: int}
  passing: {rows: [1, 1, 1, null, null], observed: 0.6}
  failing: {rows: [1, null], observed: 0.5}
  nulls: {rows: [null], status: fail, observed: 0}
  empty: {status: fail, observed: null}
  empty_under_a_filter: {arguments: {where: x > 1}, rows: [1], status: warn}
  at_most: {arguments: {at_most: 0.9}, rows: [1], status: fail}
  not_rounded: {arguments: {at_least: 0.66666667}, rows: [1, 1, null], status: fail}

at_least_one:
  arguments: {column_name: x}
  columns: {x: int}
  passing: {rows: [null, 0]}
  failing: {rows: [null, null], failures: 1}
  nulls: {arguments: {group_by_columns: [g]}, columns: {g: text, x: int}, rows: [[a, 1], [b, null], [null, null]], failures: 2}
  empty: {status: fail}
  empty_under_a_filter: {arguments: {where: x > 1}, rows: [1], status: fail}
  no_groups: {arguments: {group_by: x, where: x > 1}, rows: [1], status: fail}
