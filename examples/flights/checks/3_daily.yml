# Each day gets its own verdicts, also when a single run backfills many.
assets:
  - name: daily/flights
    key: [time_hour, carrier, flight]
    checks:
      - expect_table_row_count_to_be_between: {min_value: 500}
      - anomaly: {metric: row_count}
    columns:
      - name: dep_time
        checks:
          - not_null: {name: most_flights_left, mostly: 0.7, severity: warn}
