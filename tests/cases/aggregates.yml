expect_column_min_to_be_between:
  arguments: {column_name: x, min_value: 1}
  columns: {x: int}
  passing: {rows: [1, 5], observed: 1}
  failing: {rows: [0, 5], observed: 0, failures: 1}
  nulls: {rows: [null, 2], status: pass, rows_evaluated: 1, rows_skipped: 1}
  empty: {status: fail, observed: null}
  empty_under_a_filter: {arguments: {where: x > 9}, rows: [1], status: warn}
  empty_allowed: {arguments: {on_empty: pass}, status: pass, failures: 0}
  empty_ignores_thresholds: {arguments: {error_if: ">5", warn_if: ">5"}, status: fail}

expect_column_max_to_be_between:
  arguments: {column_name: x, min_value: 0, max_value: 0.1}
  columns: {x: float}
  passing: {rows: [0, 0.1]}
  failing: {rows: [0.2]}
  nulls: {rows: [null], status: fail}
  empty: {status: fail}
  nan: {arguments: {max_value: null}, rows: [0, NaN], status: fail}

expect_column_sum_to_be_between:
  arguments: {column_name: x, min_value: 0.3, max_value: 0.3}
  columns: {x: double}
  passing: {rows: [0.1, 0.2]}
  failing: {rows: [0.1, 0.2000001]}
  nulls: {rows: [null], status: fail, observed: null}
  empty: {status: fail}
  infinity: {rows: [Infinity], status: fail}
  slack_grows_with_the_value: {arguments: {min_value: 1000000, max_value: 1000000}, rows: [1000000.0001], status: pass}
  slack_shrinks_with_the_value: {arguments: {min_value: 0.000001, max_value: 0.000001}, rows: [0.0000010001], status: fail}
  strictly: {arguments: {strictly: true, max_value: null}, rows: [0.1, 0.2], status: fail}
  exact: {arguments: {max_value: 10000000000000000}, columns: {x: bigint}, rows: [10000000000000000, 1], status: fail}
  no_overflow: {arguments: {max_value: null}, columns: {x: bigint}, rows: [9223372036854775807, 1], status: pass}

expect_column_mean_to_be_between:
  - arguments: {column_name: x, min_value: 0.2, max_value: 0.2}
    columns: {x: "decimal(4,1)"}
    passing: {rows: [0.1, 0.2, 0.3], observed: 0.2}
    failing: {rows: [0.1, 0.2], observed: 0.15}
    nulls: {rows: [0.2, null], status: pass}
    empty: {status: fail}
    nan: {arguments: {max_value: null}, columns: {x: double}, rows: [1, NaN], status: fail}
  - arguments: {column_name: x, min_value: 1, group_by: g}
    columns: {g: text, x: int}
    undefined_group: {rows: [[a, 1], [b, null]], status: pass, groups_skipped: 1, rows_skipped: 1}
    undefined_group_is_not_counted:
      rows: [[a, 0], [b, null], [c, 1]]
      groups_evaluated: 2
      rows_evaluated: 2
      message: The mean of x is not at least 1 in 1 of 2 groups (1 more had nothing to measure)
    undefined_group_warns: {arguments: {on_empty: warn}, rows: [[a, 1], [b, null]], status: warn}
    undefined_group_fails: {arguments: {on_empty: fail}, rows: [[a, 1], [b, null]], status: fail, failures: 1}
    all_groups_undefined: {rows: [[b, null]], status: fail}

expect_column_median_to_be_between:
  arguments: {column_name: x, min_value: 0.15, max_value: 0.15}
  columns: {x: "decimal(4,1)"}
  passing: {rows: [0.1, 0.2], observed: 0.15}
  failing: {rows: [0.1, 0.2, 9], observed: 0.2}
  nulls: {rows: [0.1, 0.2, null], status: pass}
  empty: {status: fail}
  large: {arguments: {max_value: 1700000000000}, columns: {x: bigint}, rows: [1700000000000, 1700000000001], status: fail}

expect_column_quantile_values_to_be_between:
  arguments: {column_name: x, quantile: 0.9, min_value: 9, max_value: 9}
  columns: {x: int}
  passing: {rows: [0, 10], observed: 9}
  failing: {rows: [0, 11], observed: 9.9}
  nulls: {rows: [0, null, 10], status: pass, rows_skipped: 1}
  empty: {status: fail, observed: null}
  top: {arguments: {quantile: 1}, rows: [1, 9], status: pass}
  bottom: {arguments: {quantile: 0}, rows: [9, 20], status: pass}
  nan: {arguments: {max_value: null}, columns: {x: double}, rows: [10, NaN], status: fail}

expect_column_stdev_to_be_between:
  arguments: {column_name: x, min_value: 0.1, max_value: 0.1}
  columns: {x: double}
  passing: {rows: [0.1, 0.2, 0.3], observed: 0.1}
  failing: {rows: [1, 3, 5], observed: 2}
  nulls: {rows: [0.1, null], status: fail, observed: null}
  empty: {status: fail}
  constant: {arguments: {min_value: null, max_value: 0}, rows: [0.1, 0.1, 0.1], status: pass}
  infinity: {arguments: {max_value: null}, rows: [1, 2, Infinity], status: fail}
  group_of_one: {arguments: {group_by: g, max_value: 1}, columns: {g: text, x: int}, rows: [[a, 1], [a, 2], [b, 1]], status: pass, groups_skipped: 1}

expect_multicolumn_sum_to_equal:
  arguments: {column_list: [a, b], sum_total: 10}
  columns: {a: int, b: "decimal(4,2)", c: int}
  passing: {rows: [[1, 2.5, 0], [3, 3.5, 0]], observed: 10}
  failing: {rows: [[5, 5, 0], [5, 5, 0]], observed: 20, failures: 1}
  nulls: {rows: [[4, null, 0], [null, 6, 0]], status: pass}
  empty: {status: fail, observed: null}
  column_of_nulls: {rows: [[10, null, 0]], status: pass}
  column_of_nulls_hides_no_group: {arguments: {group_by: c}, rows: [[5, 5, 1], [3, null, 2], [null, null, 3]], failures: 1, groups_skipped: 1}
  total_in_a_column: {arguments: {sum_total: c}, rows: [[1, 2, 1], [1, 1, 4]], status: pass}
  total_is_null: {arguments: {sum_total: c}, rows: [[1, 2, null]], status: fail}
  total_of_a_group_is_null: {arguments: {sum_total: c, group_by: a}, rows: [[1, 2, null], [2, 2, 4]], status: fail, failures: 1}
  floats: {arguments: {sum_total: 0.3}, columns: {a: double, b: double}, rows: [[0.1, 0.2]], status: pass}
