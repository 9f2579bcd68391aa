seeds:
  - name: countries
    columns:
      - name: code
        data_tests: [unique]
