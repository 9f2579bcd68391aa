expect_column_values_to_be_within_n_stdevs:
  - arguments: {column_name: x, sigma_threshold: 1}
    columns: {x: double}
    passing: {rows: [1, 2, 3]}
    failing: {rows: [0, 0, 0, 8], failures: 1}
    nulls: {rows: [1, 2, 3, null], status: pass, rows_skipped: 1}
    empty: {status: pass}
    constant: {rows: [0.1, 0.1, 0.1], status: pass}
    single_value: {rows: [1], status: fail}
    not_finite: {rows: [1, 2, 3, NaN, Infinity], failures: 2}
    mostly: {arguments: {mostly: 0.75}, rows: [0, 0, 0, 8], status: pass}
  - arguments: {column_name: x, sigma_threshold: 1, group_by: g}
    columns: {g: text, x: int}
    sums_are_scored: {rows: [[a, 1], [b, 1], [c, 1], [null, 1], [null, 1]], failures: 1}
    single_group: {rows: [[a, 1], [a, 2]], status: fail}

expect_column_values_to_be_within_n_moving_stdevs:
  - arguments: {column_name: x, date_column_name: d, trend_periods: 3, test_periods: 1, take_diffs: false, take_logs: false}
    columns: {d: date, x: double}
    # The trend has a mean of 10 and a deviation of 1.
    passing: {rows: [[2024-03-11, 9], [2024-03-12, 10], [2024-03-13, 11], [2024-03-14, 13], [2024-03-15, 999]]}
    failing: {rows: [[2024-03-11, 9], [2024-03-12, 10], [2024-03-13, 11], [2024-03-14, 7], [2024-03-14, 7]], failures: 1}
    nulls: {rows: [[2024-03-12, 9], [2024-03-13, 11], [2024-03-14, 10], [2024-03-14, null], [null, 999]], status: pass}
    empty: {status: fail}
    upper: {arguments: {sigma_threshold_upper: 1}, rows: [[2024-03-11, 9], [2024-03-12, 10], [2024-03-13, 11], [2024-03-14, 12]], failures: 1}
    lower: {arguments: {sigma_threshold_lower: -1}, rows: [[2024-03-11, 9], [2024-03-12, 10], [2024-03-13, 11], [2024-03-14, 8]], failures: 1}
    wide: {arguments: {sigma_threshold: 5}, rows: [[2024-03-11, 9], [2024-03-12, 10], [2024-03-13, 11], [2024-03-14, 14]], status: pass}
    jump_after_flat: {rows: [[2024-03-12, 5], [2024-03-13, 5], [2024-03-14, 6]], failures: 1}
    nan: {rows: [[2024-03-12, 5], [2024-03-13, 6], [2024-03-14, NaN]], failures: 1}
    no_history: {rows: [[2024-03-14, 5]], status: fail}
    months: {arguments: {period: month}, rows: [[2023-12-05, 5], [2024-01-31, 5], [2024-02-01, 2], [2024-02-29, 3]], status: pass}
    per_group:
      arguments: {group_by: g}
      columns: {g: text, d: date, x: int}
      rows: [[a, 2024-03-12, 5], [a, 2024-03-13, 5], [a, 2024-03-14, 6], [b, 2024-03-12, 5], [b, 2024-03-13, 5], [b, 2024-03-14, 5]]
      failures: 1
  - arguments: {column_name: x, date_column_name: d, trend_periods: 2, test_periods: 1}
    columns: {d: date, x: int}
    steady_growth: {rows: [[2024-03-11, 10], [2024-03-12, 20], [2024-03-13, 40], [2024-03-14, 80]], status: pass}
    growth_stops: {rows: [[2024-03-11, 10], [2024-03-12, 20], [2024-03-13, 40], [2024-03-14, 40]], failures: 1}
    lookback:
      arguments: {lookback_periods: 2}
      rows: [[2024-03-10, 1], [2024-03-11, 9], [2024-03-12, 1], [2024-03-13, 9], [2024-03-14, 2]]
      failures: 1
