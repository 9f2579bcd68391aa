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

expect_column_values_to_not_match_regex:
  arguments: {column_name: x, regex: 'b\d', is_raw: true}
  columns: {x: text}
  passing: {rows: [b, B1, ""]}
  failing: {rows: [ab1, b2, c], failures: 2}
  nulls: {rows: [null], status: pass, rows_skipped: 1}
  empty: {status: pass}
  ignoring_case: {arguments: {flags: i}, rows: [B1], failures: 1}

expect_column_values_to_match_regex_list:
  arguments: {column_name: x, regex_list: [^a, z$]}
  columns: {x: text}
  passing: {rows: [ab, bz]}
  failing: {rows: [za, az], failures: 1}
  nulls: {rows: [null], status: pass, rows_skipped: 1}
  empty: {status: pass}
  all: {arguments: {match_on: ALL, flags: i}, rows: [ab, bz, AZ], failures: 2}

expect_column_values_to_not_match_regex_list:
  arguments: {column_name: x, regex_list: [^a, z$]}
  columns: {x: text}
  passing: {rows: [za]}
  failing: {rows: [ab, bz, az, m], failures: 3}
  nulls: {rows: [null], status: pass, rows_skipped: 1}
  empty: {status: pass}
  any: {arguments: {match_on: any}, rows: [ab, bz, az], failures: 1}

expect_column_values_to_match_like_pattern:
  arguments: {column_name: x, like_pattern: a_%}
  columns: {x: text}
  passing: {rows: [ab, abc, aé]}
  failing: {rows: [a, Ab, bab], failures: 3}
  nulls: {rows: [null], status: pass, rows_skipped: 1}
  empty: {status: pass}
  backslash: {arguments: {like_pattern: 'a\%'}, rows: ['a\b', 'a\', "a%"], failures: 1}

expect_column_values_to_not_match_like_pattern:
  arguments: {column_name: x, like_pattern: "%'%"}
  columns: {x: text}
  passing: {rows: [its]}
  failing: {rows: ["it's", its], failures: 1}
  nulls: {arguments: {nulls: fail}, rows: [null], failures: 1}
  empty: {status: pass}

expect_column_values_to_match_like_pattern_list:
  arguments: {column_name: x, like_pattern_list: [a%, "%z"]}
  columns: {x: text}
  passing: {rows: [ab, bz]}
  failing: {rows: [za, az], failures: 1}
  nulls: {rows: [null], status: pass, rows_skipped: 1}
  empty: {status: pass}
  all: {arguments: {match_on: all}, rows: [ab, bz, az], failures: 2}

expect_column_values_to_not_match_like_pattern_list:
  arguments: {column_name: x, like_pattern_list: [a%, "%z"]}
  columns: {x: text}
  passing: {rows: [za]}
  failing: {rows: [ab, bz, az, m], failures: 3}
  nulls: {rows: [null], status: pass, rows_skipped: 1}
  empty: {status: pass}
  any: {arguments: {match_on: any}, rows: [ab, bz, az], failures: 1}

expect_column_value_lengths_to_be_between:
  arguments: {column_name: x, min_value: 1, max_value: 3}
  columns: {x: text}
  passing: {rows: [a, 日本語]}
  failing: {rows: ["", "abc ", ab], failures: 2}
  nulls: {rows: [null], status: pass, rows_skipped: 1}
  empty: {status: pass}
  strictly: {arguments: {strictly: true}, rows: [a, ab, abc], failures: 2}

expect_column_value_lengths_to_equal:
  arguments: {column_name: x, value: 2}
  columns: {x: text}
  passing: {rows: [ab, "é😀"]}
  failing: {rows: [a, abc, ab], failures: 2}
  nulls: {rows: [null], status: pass, rows_skipped: 1}
  empty: {status: pass}
  number: {columns: {x: int}, rows: [10, -1, 100], failures: 1}

not_empty_string:
  arguments: {column_name: x}
  columns: {x: text}
  passing: {rows: [" a ", "-", "0"]}
  failing: {rows: ["", " ", "\t\n", "\u00a0\u2003", a], failures: 4}
  nulls: {rows: [null], status: pass, rows_skipped: 1}
  empty: {status: pass}
  untrimmed: {arguments: {trim_whitespace: false}, rows: ["", " "], failures: 1}

expect_column_values_to_have_consistent_casing:
  arguments: {column_name: x}
  columns: {x: text}
  passing: {rows: [a, a, B]}
  failing: {rows: [ab, Ab, AB, é, É, c], failures: 2, rows_failed: 5}
  nulls: {rows: [null, null, a], status: pass, rows_skipped: 2}
  empty: {status: pass}
  displayed: {arguments: {display_inconsistent_columns: true}, rows: [a, A], failures: 1}
  within_groups: {arguments: {group_by: g}, columns: {g: int, x: text}, rows: [[1, a], [2, A], [3, b], [3, B]], failures: 1}
