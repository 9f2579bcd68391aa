# The cases that an engine refuses by name, and what they need. The support table in docs/engines.md is made from this.
postgres:
  expect_column_values_to_match_format-json: "`format: json` before PostgreSQL 16"
  expect_column_values_to_match_format-not_json: "`format: json` before PostgreSQL 16"
