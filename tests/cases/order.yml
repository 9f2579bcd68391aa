expect_column_values_to_be_increasing:
  - arguments: {column_name: x, sort_column: s}
    columns: {s: int, x: double}
    passing: {rows: [[2, 5], [1, 4], [3, 6]]}
    failing: {rows: [[1, 1], [2, 1], [3, 0], [4, 9]], failures: 2}
    nulls: {rows: [[1, 5], [2, null], [3, 4]], failures: 1, rows_skipped: 1}
    empty: {status: pass}
    not_strictly: {arguments: {strictly: false}, rows: [[1, 1], [2, 1]], status: pass}
    ties_in_the_sort: {rows: [[1, 2], [1, 1], [2, 3]], status: pass}
    nan: {rows: [[1, 5], [2, NaN], [3, 4]], failures: 2}
    mostly: {arguments: {mostly: 0.75}, rows: [[1, 1], [2, 0], [3, 2], [4, 3]], status: pass}
    step: {arguments: {step: 0.1}, rows: [[1, 0.1], [2, 0.2], [3, 0.3], [4, 0.5]], failures: 1}
    step_in_large_doubles: {arguments: {step: 0.1}, rows: [[1, 1700000000.1], [2, 1700000000.2], [3, 1700000000.4]], failures: 1}
    step_in_single_precision: {arguments: {step: 0.1}, columns: {s: int, x: float}, rows: [[1, 0.1], [2, 0.2], [3, 0.3]], status: pass}
    step_to_infinity: {arguments: {step: 1}, rows: [[1, 1], [2, Infinity], [3, Infinity]], failures: 2}
    step_across_the_integers: {arguments: {step: 1}, columns: {s: int, x: int}, rows: [[1, -2000000000], [2, 2147483647], [3, 0]], failures: 2}
  - arguments: {column_name: x, sort_column: s, group_by: g}
    columns: {g: text, s: int, x: int}
    per_group: {rows: [[a, 1, 9], [b, 2, 1], [null, 1, 3], [null, 2, 2], [null, 3, 1]], failures: 2}

expect_column_values_to_be_decreasing:
  arguments: {column_name: x, sort_column: s}
  columns: {s: date, x: int}
  passing: {rows: [[2024-01-02, 1], [2024-01-01, 2]]}
  failing: {rows: [[2024-01-01, 2], [2024-01-02, 2], [2024-01-03, 3]], failures: 2}
  nulls: {arguments: {nulls: fail}, rows: [[2024-01-01, 2], [2024-01-02, null], [2024-01-03, 1]], failures: 1}
  empty: {status: pass}
  step: {arguments: {step: 2}, rows: [[2024-01-01, 5], [2024-01-02, 3], [2024-01-03, 2]], failures: 1}

sequential_values:
  - arguments: {column_name: x}
    columns: {x: int}
    passing: {rows: [3, 1, 2]}
    failing: {rows: [1, 2, 2, 5], failures: 2}
    nulls: {rows: [1, null, 2], status: pass, rows_skipped: 1}
    empty: {status: pass}
    largest_integer: {rows: [2147483647, 2147483647], failures: 1}
    decimals: {arguments: {interval: 0.1}, columns: {x: "decimal(4,2)"}, rows: [0.1, 0.2, 0.31], failures: 1}
    single_precision: {arguments: {interval: 0.1}, columns: {x: float}, rows: [0.1, 0.2, 0.3, 0.5], failures: 1}
    coarse_floats_hide_no_gap: {columns: {x: float}, rows: [16000000, 16000002], failures: 1}
    per_group: {arguments: {group_by_columns: [g]}, columns: {g: text, x: int}, rows: [[a, 1], [a, 2], [b, 2], [b, 4], [b, 6]], failures: 2}
  - arguments: {column_name: x, datepart: month}
    columns: {x: date}
    month_ends: {rows: [2024-01-31, 2024-02-29, 2024-03-31, 2024-04-30], status: pass}
    missing_month: {rows: [2024-01-31, 2024-03-31], failures: 1}
    quarters: {arguments: {datepart: quarter}, rows: [2024-03-31, 2024-06-30, 2024-09-30, 2024-12-31], status: pass}
    fortnights: {arguments: {datepart: week, interval: 2}, rows: [2024-01-01, 2024-01-15, 2024-01-22], failures: 1}
    days_across_a_clock_change:
      arguments: {datepart: day, timezone: America/New_York}
      columns: {x: timestamptz}
      rows: ["2024-03-10 05:00:00+00:00", "2024-03-11 04:00:00+00:00"]
      status: pass
    local_hours_across_a_clock_change:
      arguments: {datepart: hour, timezone: America/New_York}
      columns: {x: timestamp}
      rows: ["2024-03-10 01:00:00", "2024-03-10 03:00:00", "2024-03-10 05:00:00"]
      failures: 1

mutually_exclusive_ranges:
  arguments: {lower_bound_column: a, upper_bound_column: b}
  columns: {a: int, b: int}
  passing: {rows: [[2, 3], [1, 2], [5, 6]]}
  failing: {rows: [[1, 3], [2, 4], [9, 8]], failures: 2}
  nulls: {rows: [[1, 2], [null, 1], [5, null]], failures: 2}
  nulls_skip: {arguments: {nulls: skip}, rows: [[1, 2], [null, 1], [5, null]], status: pass}
  empty: {status: pass}
  repeated: {rows: [[1, 2], [1, 2]], failures: 1}
  no_gaps: {arguments: {gaps: not_allowed}, rows: [[1, 2], [2, 3], [4, 5]], failures: 1}
  gaps_required: {arguments: {gaps: required}, rows: [[1, 2], [2, 3], [4, 5]], failures: 1}
  zero_length: {rows: [[1, 1]], failures: 1}
  zero_length_allowed: {arguments: {zero_length_range_allowed: true}, rows: [[1, 1], [1, 1], [1, 2]], status: pass}
  point_inside_a_range: {arguments: {zero_length_range_allowed: true}, rows: [[1, 3], [2, 2]], failures: 1}
  nan: {columns: {a: double, b: double}, rows: [[1, NaN]], failures: 1}
  partitioned: {arguments: {partition_by: g}, columns: {g: text, a: int, b: int}, rows: [[p, 1, 5], [null, 1, 5], [null, 2, 6]], failures: 1}
