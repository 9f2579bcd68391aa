expect_row_values_to_have_data_for_every_n_datepart:
  - arguments: {date_col: x}
    columns: {x: date}
    passing: {rows: [2024-02-28, 2024-02-29, 2024-03-01, 2024-03-01]}
    failing: {rows: [2024-02-27, 2024-03-01], failures: 2}
    nulls: {rows: [2024-01-01, null, 2024-01-02], status: pass}
    only_nulls: {rows: [null], status: fail}
    empty: {status: fail}
    empty_under_a_filter: {arguments: {row_condition: 1 = 0}, rows: [2024-01-01], status: warn}
    empty_range: {arguments: {test_start_date: 2024-01-01, test_end_date: 2024-01-04}, failures: 3}
    end_is_left_out: {arguments: {test_start_date: 2024-01-01, test_end_date: 2024-01-03}, rows: [2023-01-01, 2024-01-01, 2024-01-02], status: pass}
    up_to_today: {arguments: {test_end_date: current_date}, rows: [2024-03-12], failures: 2}
    interval: {arguments: {interval: 2}, rows: [2024-01-01, 2024-01-04, 2024-01-07], failures: 1}
    weeks: {arguments: {date_part: week}, rows: [2023-12-31, 2024-01-01, 2024-01-21], failures: 1}
    months: {arguments: {date_part: month}, rows: [2023-11-30, 2024-01-31, 2024-03-01], failures: 2}
    quarters: {arguments: {date_part: quarter}, rows: [2023-12-31, 2024-04-01], failures: 1}
    before_1970: {arguments: {date_part: week}, rows: [1969-12-22, 1969-12-29, 1970-01-05], status: pass}
    excluded: {arguments: {exclusion_condition: "extract(day from date_day) <> 2"}, rows: [2024-01-01, 2024-01-04], failures: 1}
    per_group:
      arguments: {group_by: g}
      columns: {g: text, x: date}
      rows: [[a, 2024-01-01], [a, 2024-01-02], [null, 2024-01-01], [null, 2024-01-04], [b, 2024-02-01]]
      failures: 1
  - arguments: {date_col: x, date_part: hour, timezone: America/New_York}
    columns: {x: timestamptz}
    clocks_go_forward: {columns: {x: timestamp}, rows: ["2024-03-10 01:30:00", "2024-03-10 03:30:00"], status: pass}
    clocks_go_back: {rows: ["2023-11-05 04:30:00+00:00", "2023-11-05 05:30:00+00:00", "2023-11-05 06:30:00+00:00", "2023-11-05 07:30:00+00:00"], status: pass}
    repeated_hour_is_missing: {rows: ["2023-11-05 04:30:00+00:00", "2023-11-05 06:30:00+00:00", "2023-11-05 07:30:00+00:00"], failures: 1}
    local_days: {arguments: {date_part: day}, rows: ["2024-01-02 04:00:00+00:00", "2024-01-03 06:00:00+00:00"], failures: 1}
    half_hour_zone: {arguments: {timezone: Asia/Kolkata}, rows: ["2024-01-01 00:20:00+00:00", "2024-01-01 01:40:00+00:00"], failures: 1}
