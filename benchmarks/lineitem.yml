# The reference suite: 50 checks on TPC-H lineitem. Only the range of l_tax fails.
assets:
  - name: lineitem
    checks:
      - expect_table_row_count_to_be_between: {min_value: 1, max_value: 10000000000}
      - expect_compound_columns_to_be_unique: {column_list: [l_orderkey, l_linenumber]}
      - expect_column_pair_values_A_to_be_greater_than_B: {column_A: l_receiptdate, column_B: l_shipdate}
      - expect_column_pair_values_A_to_be_greater_than_B: {column_A: l_extendedprice, column_B: l_quantity}
      - relationships: {column_name: l_orderkey, to: orders, field: o_orderkey}
      - expect_column_values_to_be_between: {column_name: l_orderkey, min_value: 1, max_value: 10000000000}
      - expect_column_values_to_be_between: {column_name: l_partkey, min_value: 1, max_value: 100000000}
      - expect_column_values_to_be_between: {column_name: l_suppkey, min_value: 1, max_value: 10000000}
      - expect_column_values_to_be_between: {column_name: l_linenumber, min_value: 1, max_value: 7}
      - expect_column_values_to_be_between: {column_name: l_quantity, min_value: 1, max_value: 50}
      - expect_column_values_to_be_between: {column_name: l_extendedprice, min_value: 0, max_value: 200000}
      - expect_column_values_to_be_between: {column_name: l_discount, min_value: 0, max_value: 0.1}
      - expect_column_values_to_be_between: {column_name: l_tax, min_value: 0, max_value: 0.07}
      - expect_column_min_to_be_between: {column_name: l_quantity, min_value: 1, max_value: 2}
      - expect_column_min_to_be_between: {column_name: l_tax, min_value: 0, max_value: 0.01}
      - expect_column_max_to_be_between: {column_name: l_quantity, min_value: 40, max_value: 50}
      - expect_column_max_to_be_between: {column_name: l_extendedprice, min_value: 1, max_value: 200000}
      - expect_column_mean_to_be_between: {column_name: l_quantity, min_value: 20, max_value: 30}
      - expect_column_mean_to_be_between: {column_name: l_extendedprice, min_value: 30000, max_value: 45000}
      - expect_column_mean_to_be_between: {column_name: l_discount, min_value: 0.04, max_value: 0.06}
      - expect_column_mean_to_be_between: {column_name: l_tax, min_value: 0.03, max_value: 0.05}
      - expect_column_median_to_be_between: {column_name: l_quantity, min_value: 20, max_value: 30}
      - expect_column_sum_to_be_between: {column_name: l_extendedprice, min_value: 1, max_value: 100000000000000}
      - expect_column_unique_value_count_to_be_between: {column_name: l_suppkey, min_value: 1, max_value: 10000000}
      - expect_column_unique_value_count_to_be_between: {column_name: l_shipmode, min_value: 7, max_value: 8}
      - expect_column_values_to_be_in_set: {column_name: l_returnflag, value_set: [A, N, R]}
      - expect_column_values_to_be_in_set: {column_name: l_linestatus, value_set: [O, F]}
      - expect_column_values_to_be_in_set:
          {column_name: l_shipinstruct, value_set: [COLLECT COD, DELIVER IN PERSON, NONE, TAKE BACK RETURN]}
      - expect_column_values_to_be_in_set:
          {column_name: l_shipmode, value_set: [AIR, FOB, MAIL, RAIL, REG AIR, SHIP, TRUCK]}
      - expect_column_values_to_not_be_in_set: {column_name: l_shipmode, value_set: [UNKNOWN, N/A]}
      - expect_column_values_to_match_regex: {column_name: l_shipinstruct, regex: '^[A-Z ]+$'}
      - expect_column_values_to_match_regex: {column_name: l_shipmode, regex: '^[A-Z]+( AIR)?$'}
      - expect_column_value_lengths_to_be_between: {column_name: l_shipmode, min_value: 3, max_value: 7}
      - expect_column_value_lengths_to_be_between: {column_name: l_comment, min_value: 1, max_value: 44}
    columns:
      - name:
          [l_orderkey, l_partkey, l_suppkey, l_linenumber, l_quantity, l_extendedprice, l_discount, l_tax,
           l_returnflag, l_linestatus, l_shipdate, l_commitdate, l_receiptdate, l_shipinstruct, l_shipmode, l_comment]
        checks: [not_null]
