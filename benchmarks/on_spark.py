"""The reference suite on 1.2 million rows of Parquet in a local Spark, beside Soda Core and cuallee."""

import os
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
            return "is_between", column, tuple(float(bound) if "." in bound else int(bound) for bound in bounds)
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


def spark() -> str:
    from pyspark.sql import SparkSession
    from soda_sparkdf import SparkDataFrameDataSource

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    os.environ.pop("CUALLEE_CLOUD_TOKEN", None)
    with TemporaryDirectory() as folder:
        builder = SparkSession.builder.master("local[*]").config(map=_SETTINGS | {"spark.sql.warehouse.dir": folder})
        with builder.getOrCreate() as session:
            for table in ("lineitem", "orders"):
                session.catalog.createTable(table, str(tpch_files(0.2).resolve() / f"{table}.parquet"), "parquet")
            source = SparkDataFrameDataSource.from_existing_session(session, "bench")
            _, contract = soda.write_contract(REFERENCE_SUITE, {}, "default", HOME)
            ours = partial(run_checks, REFERENCE_SUITE, session)
            rules = {check.name: rule for check in load_suite(REFERENCE_SUITE).checks if (rule := _cuallee_rule(check))}
            with_soda = compare(ours, partial(soda.verdicts, source, contract), rounds=3)
            with_cuallee = compare(partial(ours, select=list(rules)), partial(_cuallee_verdicts, rules, session), 3)
    return f"{with_soda} beside Soda; {with_cuallee} beside cuallee"


BENCHMARKS = {"spark": spark}
