expect_row_values_to_have_recent_data:
  arguments: {column_name: x, datepart: day, interval: 1}
  columns: {x: timestamp}
  passing: {rows: ["2020-01-01 00:00:00", "2024-03-14 15:00:00"]}
  failing: {rows: ["2024-03-14 14:59:59"]}
  nulls: {rows: [null], status: fail}
  empty: {status: fail}
  empty_under_a_filter: {arguments: {where: 1 = 0}, rows: ["2024-03-15 00:00:00"], status: fail}
  future: {rows: ["2020-01-01 00:00:00", "2024-03-15 15:00:01"], status: fail}
  date: {columns: {x: date}, rows: [2024-03-14], status: pass}
  text: {columns: {x: text}, rows: ["2024-03-15T01:00:00Z"], status: pass}
  number: {columns: {x: int}, rows: [20240315], status: error}
  local_time: {arguments: {datepart: HOUR, timezone: Asia/Tokyo}, rows: ["2024-03-15 23:30:00"], status: pass}
  elapsed_hours_across_a_clock_change:
    arguments: {datepart: hour, interval: 144, timezone: America/New_York}
    columns: {x: timestamptz}
    rows: ["2024-03-09 15:00:00+00:00"]
    status: pass

expect_grouped_row_values_to_have_recent_data:
  arguments: {timestamp_column: x, group_by: [g], datepart: day, interval: 1}
  columns: {g: text, x: date}
  passing: {rows: [[a, 2024-03-15], [a, 2001-01-01], [b, 2024-03-14]]}
  failing: {rows: [[a, 2024-03-15], [b, 2024-03-13], [c, 2030-01-01]], failures: 2}
  nulls: {rows: [[a, null], [null, 2001-01-01], [b, 2024-03-15]], failures: 2}
  empty: {status: fail}

recency:
  arguments: {field: x, datepart: day, interval: 1}
  columns: {x: timestamp}
  passing: {rows: ["2024-03-14 15:00:00"]}
  failing: {rows: ["2024-03-14 01:00:00"]}
  nulls: {rows: [null], status: fail}
  empty: {status: fail}
  by_date: {arguments: {ignore_time_component: true}, rows: ["2024-03-14 01:00:00"], status: pass}
  by_local_date:
    arguments: {ignore_time_component: true, timezone: Asia/Tokyo}
    columns: {x: timestamptz}
    rows: ["2024-03-14 14:59:00+00:00"]
    status: fail
  per_group: {arguments: {group_by_columns: [g]}, columns: {g: text, x: date}, rows: [[a, 2024-03-15], [b, 2024-03-01], [c, null]], failures: 2}

freshness:
  arguments: {column_name: x, warn_after: {count: 1, period: hour}, error_after: {count: 1, period: day}}
  columns: {x: timestamp}
  passing: {rows: ["2024-03-15 14:00:00"]}
  failing: {rows: ["2024-03-14 14:59:59"], failures: 1}
  nulls: {rows: [null], status: fail}
  empty: {status: fail}
  stale: {rows: ["2024-03-15 13:59:59"], status: warn}
  only_warns: {arguments: {error_after: null}, rows: ["2001-01-01 00:00:00"], status: warn}
