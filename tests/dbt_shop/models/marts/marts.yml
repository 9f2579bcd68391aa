version: 2
models:
  - name: orders
    columns:
      - name: id
        constraints: [{type: not_null}]
        data_tests:
          - is_even
      - name: Customer Id
        quote: true
        data_tests:
          - relationships:
              arguments: {to: ref('customers'), field: id}
              config:
                where: "id >= {{ var('first_order') }}"
          - relationships:
              arguments: {to: "ref('customers', v=1)", field: id}
              config:
                severity: "{{ 'error' if target.name == 'prod' else 'warn' }}"
  - name: customers
    latest_version: 2
    columns:
      - name: id
        data_tests: [unique]
      - name: old
        data_tests: [not_null]
    versions:
      - v: 1
      - v: 2
        columns:
          - include: all
            exclude: [old]
