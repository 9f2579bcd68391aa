shop:
  target: dev
  outputs:
    dev: &dev
      type: duckdb
      path: shop.duckdb
      schema: analytics
    prod: *dev
