version: 2
sources:
  - name: landing
    schema: raw
    config:
      loaded_at_field: loaded_at
      freshness:
        warn_after: {count: 1, period: hour}
        error_after: {count: 2, period: day}
    tables:
      - name: orders
        identifier: orders_export
        columns:
          - name: id
            data_tests: [not_null]
      - name: unused
        config:
          freshness: null
models:
  - name: stg_orders
    columns:
      - name: id
        description: '{{ doc("order_id") }}'
        data_tests: &key [unique, not_null]
      - name: status
        data_tests:
          - accepted_values:
              arguments: {values: "{{ var('statuses') }}"}
  - name: retired
    columns:
      - name: id
        data_tests: *key
