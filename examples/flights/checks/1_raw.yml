# Raw data is what it is, so its faults only warn.
defaults:
  severity: warn

assets:
  - name: raw/flights
    key: [time_hour, carrier, flight]
    checks:
      - expect_table_row_count_to_be_between: {min_value: 300000, severity: error}
    columns:
      - name: dep_time
        checks: [not_null]
      - name: origin
        checks:
          - accepted_values: {values: [EWR, JFK, LGA], severity: error}
      - name: carrier
        checks:
          - relationships: {to: raw/airlines, field: carrier}
      - name: tailnum
        checks:
          - relationships: {to: raw/planes, field: tailnum}
      - name: dest
        checks:
          - relationships: {to: raw/airports, field: faa}

  - name: raw/weather
    checks:
      - expect_compound_columns_to_be_unique:
          name: one_reading_per_hour
          column_list: [origin, year, month, day, hour]
