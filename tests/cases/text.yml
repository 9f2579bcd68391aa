expect_column_values_to_match_regex:
  arguments: {column_name: x, regex: 'b\d'}
  columns: {x: text}
  passing: {rows: [b1, ab12]}
  failing: {rows: [b1, B1, ""], failures: 2}
  nulls: {rows: [null], status: pass, rows_skipped: 1}
  empty: {status: pass}
  ignoring_case: {arguments: {flags: i}, rows: [B1], status: pass}
  apostrophe: {arguments: {regex: "^it's$"}, rows: ["it's"], status: pass}
  end_is_the_very_end: {arguments: {regex: ^a$}, rows: ["a\n", "a\nb"], failures: 2}
  multiline: {arguments: {regex: ^b$, flags: m}, rows: ["a\nb"], status: pass}
  dot_stops_at_newline: {arguments: {regex: a.b}, rows: ["a\nb"], failures: 1}
  dot_takes_newline: {arguments: {regex: a.b, flags: s}, rows: ["a\nb"], status: pass}
  number: {arguments: {regex: '^\d{3}$'}, columns: {x: int}, rows: [123, 12], failures: 1}
  broken: {arguments: {regex: (}, rows: [a], status: error}
