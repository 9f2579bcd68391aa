expect_table_row_count_to_equal_other_table:
  arguments: {compare_model: other}
  columns: {x: int}
  other: [1, 2]
  passing: {rows: [5, 6], observed: 2}
  failing: {rows: [5], failures: 1}
  nulls: {arguments: {group_by: x}, rows: [1, null], other: [null, 1], status: pass}
  empty: {other: [], status: pass, observed: 0}
  factor: {arguments: {factor: 0.5}, rows: [1], status: pass}
  one_sided_groups: {arguments: {group_by: x}, rows: [1, 3], sample: [{x: 2, observed: 0, other: 1}, {x: 3, observed: 1, other: 0}]}
  row_condition_is_copied: {arguments: {row_condition: x = 1}, rows: [1, 7, 7], status: pass}
  where_is_not_copied: {arguments: {where: x = 7}, rows: [1, 7, 7], status: pass}
  own_arguments: {arguments: {group_by: x, compare_group_by: x + 1, compare_row_condition: x = 1}, rows: [2], status: pass}
