"""The reference suite on 1.2 million rows of Parquet in a local Spark, beside Soda Core and cuallee."""

import os
from collections.abc import Callable
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import soda
from benchmarks.versus_soda import compare
from benchmarks.workloads import HOME, REFERENCE_SUITE, tpch_files
from dq_checks import run_checks
from dq_checks.config import Check, load_suite

_SETTINGS = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.memory": "4g",
    "spark.log.level": "OFF",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
}


def _cuallee_rule(check: Check) -> tuple[Any, ...] | None:
    """cuallee has no references, no range for an aggregate, and only an approximate median."""
    kind: Any = check.expectation
    column = next(map(str, kind.own_columns()), None)
    match type(kind).__name__:
        case "NotNull":
            return "is_complete", column
        case "Between":
            bounds = (str(kind.min_value), str(kind.max_value))
            return "is_between", column, tuple(map(float if "." in "".join(bounds) else int, bounds))
        case "LengthBetween":
            return "satisfies", column, f"length({column}) between {kind.min_value} and {kind.max_value}"
        case "InSet":
            return "is_contained_in", column, tuple(map(str, kind.value_set))
        case "NotInSet":
            return "not_contained_in", column, tuple(map(str, kind.value_set))
        case "MatchesRegex":
            return "has_pattern", column, kind.regex
        case "CompoundUnique":
            return "are_unique", tuple(map(str, kind.column_list))
        case "GreaterThan":
            return "satisfies", column, f"{kind.column_A} > {kind.column_B}"
    return None


def _cuallee_verdicts(rules: dict[str, tuple[Any, ...]], session: Any) -> dict[str, str]:
    import cuallee

    check = cuallee.Check(cuallee.CheckLevel.ERROR, "bench")
    for method, *arguments in rules.values():
        getattr(check, method)(*arguments)
    rows = sorted(check.validate(session.table("lineitem")).collect(), key=lambda row: row.id)
    return {name: row.status.lower() for name, row in zip(rules, rows, strict=True)}


def beside_cuallee(session: Any) -> str:
    rules = {check.name: rule for check in load_suite(REFERENCE_SUITE).checks if (rule := _cuallee_rule(check))}
    ours = partial(run_checks, REFERENCE_SUITE, session, select=list(rules))
    return compare(ours, partial(_cuallee_verdicts, rules, session))


def beside_soda(session: Any) -> str:
    from soda_sparkdf import SparkDataFrameDataSource

    source = SparkDataFrameDataSource.from_existing_session(session, "bench")
    _, contract = soda.write_contract(REFERENCE_SUITE, {}, "default", HOME)
    return compare(partial(run_checks, REFERENCE_SUITE, session), partial(soda.verdicts, source, contract), rounds=1)


def in_spark(benchmark: Callable[[Any], str]) -> str:
    from pyspark.sql import SparkSession

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    os.environ.pop("CUALLEE_CLOUD_TOKEN", None)
    with TemporaryDirectory() as folder:
        builder = SparkSession.builder.master("local[*]").config(map=_SETTINGS | {"spark.sql.warehouse.dir": folder})
        with builder.getOrCreate() as session:
            for table in ("lineitem", "orders"):
                session.catalog.createTable(table, str(tpch_files(0.2).resolve() / f"{table}.parquet"), "parquet")
            return benchmark(session)


BENCHMARKS = {"spark_cuallee": partial(in_spark, beside_cuallee), "spark_soda": partial(in_spark, beside_soda)}
