# Without history these are learning. test_history.py has them with one.
change:
  arguments: {metric: avg, column_name: x, min_value: 0}
  columns: {x: double}
  passing: {rows: [1, 2], observed: 1.5}
  failing: {arguments: {metric: null, expression: max(x), severity: error}, rows: [NaN]}
  nulls: {rows: [null], status: warn}
  empty: {arguments: {severity: error}, status: fail}

anomaly:
  arguments: {query: "select max(x) from {table}"}
  columns: {x: double}
  passing: {rows: [3], observed: 3}
  failing: {arguments: {severity: error}, rows: [Infinity]}
  nulls: {rows: [null], status: warn}
  empty: {arguments: {query: null, metric: row_count}, status: pass, observed: 0}

schema_drift:
  columns: {x: int}
  passing: {rows: [1], observed: 1}
  failing: {arguments: {error_if: "= 0", severity: error}}
  nulls: {rows: [null], status: pass}
  empty: {status: pass}

distribution_drift:
  arguments: {column_name: x, compare_model: other, severity: error}
  columns: {x: int}
  other: [1, 2, 3, 4]
  passing: {rows: [4, 3, 2, 1], observed: 0.0}
  failing: {rows: [9, 9, 9, 9]}
  nulls: {rows: [1, 2, 3, 4, null], status: pass, rows_evaluated: 4}
  empty: {status: fail}
  ks: {arguments: {method: ks}, rows: [2, 2, 4], observed: 0.25, status: fail}
  away_from_a_constant: {rows: [6, 6], other: [5, 5], status: fail}
  categories:
    columns: {x: text}
    rows: [a, a, a, c]
    other: [a, a, b, b]
    sample:
      - {bin: b, share_before: 0.5, share_now: 0}
      - {bin: a, share_before: 0.5, share_now: 0.75}
      - {bin: c, share_before: 0, share_now: 0.25}
