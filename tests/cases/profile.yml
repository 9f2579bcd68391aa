metric:
  - arguments: {metric: nulls_p, column_name: x, lte: 0.25}
    columns: {x: int}
    passing: {rows: [1, 2, 3, null], observed: 0.25}
    failing: {rows: [1, 2, null]}
    nulls: {rows: [null], status: fail, observed: 1.0}
    empty: {status: fail, observed: null}
    duplicates: {arguments: {metric: duplicates, lte: 1}, rows: [1, 1, 2, null, null], observed: 2, status: fail}
    non_duplicates_p: {arguments: {metric: non_duplicates_p}, rows: [1, 1, 1, 2, null], observed: 0.25, status: pass}
    both_sides: {arguments: {metric: p75, lte: null, gt: 1, lt: 3, ne: 2}, rows: [1, 3], observed: 2.5, status: pass}
    text_is_measured_by_length: {arguments: {metric: max, lte: 2}, columns: {x: text}, rows: [été], observed: 3}
    not_of_this_type: {arguments: {metric: zeros}, columns: {x: text}, rows: [a], status: error}
    nan_spoils_a_maximum: {arguments: {metric: max, lte: 5}, columns: {x: double}, rows: [1, NaN], status: fail}
    invalids: {arguments: {metric: invalids}, columns: {x: double}, rows: [1, NaN, Infinity, null], observed: 2}
    type: {arguments: {metric: type, lte: null, eq: numeric}, status: fail, observed: integer}
  - arguments: {metric: duplicate_rows, eq: 0}
    columns: {g: text, x: int}
    duplicate_rows: {rows: [[a, null], [a, null], [b, 1]], observed: 2}
    per_group: {arguments: {group_by: g}, rows: [[a, 1], [a, 1], [b, 1]], failures: 1}
    col_count: {arguments: {metric: col_count, eq: 2}, status: pass}

profile:
  columns: {x: int}
  passing: {rows: [1, 1, 2], observed: 3}
  failing: {arguments: {where: gone > 0}, rows: [1], status: error}
  nulls: {rows: [null], status: pass}
  empty: {status: pass, observed: 0}

expect_column_generic_type_to_be_in:
  arguments: {column_name: x, types: [integer, string]}
  columns: {x: bigint}
  passing: {rows: [1]}
  failing: {columns: {x: "decimal(5,0)"}, observed: numeric}
  nulls: {rows: [null], status: pass}
  empty: {status: pass}
