name: shop
profile: shop
flags:
  send_anonymous_usage_stats: false
vars:
  statuses: [new, paid]
  shop:
    first_order: 2
models:
  shop:
    +materialized: table
    marts:
      +schema: marts
data_tests:
  +store_failures: false
  shop:
    staging:
      +error_if: ">1"
