"""Every kind alone, on TPC-H lineitem, slowest first."""

from functools import partial
from typing import Any

from benchmarks.timing import medians
from benchmarks.workloads import reference
from dq_checks import run_checks
from dq_checks.config.node import spellings
from dq_checks.expectations import KINDS, Expectation

ARGUMENTS: dict[str, Any] = {
    "column_name": "l_extendedprice",
    "column_A": "l_receiptdate",
    "column_B": "l_shipdate",
    "value": 7,
    "min_value": 0,
    "value_set": ["AIR", "RAIL"],
    "value_pairs_set": [["1995-01-02", "1995-01-01"]],
    "regex": "^[a-z]",
    "regex_list": ["^[a-z]", "x$"],
    "like_pattern": "%a%",
    "like_pattern_list": ["%a%", "%b"],
    "column_list": ["l_orderkey", "l_linenumber"],
    "combination_of_columns": ["l_orderkey", "l_linenumber"],
    "to": "orders",
    "field": "o_orderkey",
    "compare_model": "lineitem",
    "determines": "l_shipdate",
    "at_least": 0.5,
    "sort_column": "l_orderkey",
    "lower_bound_column": "l_shipdate",
    "upper_bound_column": "l_receiptdate",
    "datepart": "day",
    "interval": 1,
    "date_col": "l_shipdate",
    "date_column_name": "l_shipdate",
    "quantile": 0.9,
    "expression": "sum(l_tax)",
    "query": "select max(l_tax) from {table}",
    "sum_total": 1,
    "format": "email",
    "column_type": "date",
    "metric": "",
    "types": "string",
    "columns": {"l_tax": None},
}
COLUMN_BY_FAMILY = {
    "text": "l_comment",
    "formats": "l_comment",
    "sets": "l_shipmode",
    "keys": "l_orderkey",
    "recency": "l_shipdate",
}
SPECIAL = {
    "change": {"metric": "row_count"},
    "anomaly": {"metric": "row_count"},
    "metric": {"metric": "duplicates", "column_name": "l_orderkey", "eq": 0},
    "freshness": {"error_after": {"count": 1, "period": "day"}},
    "expression_is_true": {"expression": "l_tax >= 0"},
    "cardinality_equality": {"column_name": "l_orderkey"},
}


def arguments(kind: type[Expectation]) -> dict[str, Any]:
    values = ARGUMENTS | {
        "column_name": COLUMN_BY_FAMILY.get(kind.__module__.rpartition(".")[2], ARGUMENTS["column_name"])
    }
    needed = [name for name, field in kind.model_fields.items() if field.is_required() or name == "min_value"]
    return {spellings(kind, name)[0]: values[name] for name in needed} | SPECIAL.get(kind.names[0], {})


def kinds() -> str:
    seconds = {}
    for kind in dict.fromkeys(KINDS.values()):
        config = {"assets": [{"name": "lineitem", "checks": [{kind.names[0]: arguments(kind)}]}]}
        run = partial(run_checks, config, reference().database, now="1998-08-01")
        (result,) = run().results
        if result.status == "error":
            raise SystemExit(f"{kind.names[0]}: {result.message}")
        seconds[f"{kind.names[0]} ({result.status})"] = medians(run, rounds=1)[0]
    return "".join(f"\n  {taken:6.3f} s  {name}" for name, taken in sorted(seconds.items(), key=lambda item: -item[1]))


BENCHMARKS = {"kinds": kinds}
