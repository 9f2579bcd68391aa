# Reports read these tables, so their faults block.
assets:
  - name: clean/flights
    key: [time_hour, carrier, flight]
    checks:
      - expect_table_row_count_to_be_between: {min_value: 5000, group_by: [origin, month]}
    columns:
      - name: dep_time
        checks: [not_null]
      - name: arr_delay
        checks:
          # Diverted flights are set aside in clean/flights_rejected, and the rest go on in clean/flights_valid.
          - not_null: {mostly: 0.99, quarantine: true}
      - name: tailnum
        checks:
          - expect_column_values_to_match_regex: {regex: '^N[0-9A-Z]{3,5}$', mostly: 0.999}
      - name: distance
        checks:
          - expect_column_median_to_be_between: {min_value: 500, max_value: 1500}

  - name: clean/weather
    key: [origin, time_hour]
    checks:
      - expect_compound_columns_to_be_unique:
          name: one_reading_per_hour
          column_list: [origin, year, month, day, hour]
    columns:
      - name: wind_speed
        checks:
          - expect_column_values_to_be_between: {min_value: 0, max_value: 150}
      - name: temp
        checks:
          - expect_column_mean_to_be_between: {min_value: 45, max_value: 65}
