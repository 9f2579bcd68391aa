"""The same suite as a Soda Core 4 contract, each check in Soda's own most direct form."""

import logging
from pathlib import Path
from typing import Any

import yaml

from dq_checks.config import Check, load_suite


def write_contract(suite: Path, connection: dict[str, Any], prefix: str, folder: Path) -> tuple[Path, Path]:
    """The files of the data source and of the contract. `prefix` leads to the tables' schema."""
    checks = load_suite(suite).checks
    by_column: dict[str | None, list[dict[str, Any]]] = {}
    for check in checks:
        column, kind, arguments = _translated(check, f"bench/{prefix}")
        by_column.setdefault(column, []).append({kind: {"name": check.name, "qualifier": check.name, **arguments}})
    contract = {"dataset": f"bench/{prefix}/{checks[0].asset}"}
    contract |= {"checks": by_column.pop(None)} if None in by_column else {}
    contract |= {"columns": [{"name": name, "checks": listed} for name, listed in by_column.items()]}
    files = folder / "soda_source.yml", folder / "soda_contract.yml"
    for file, content in zip(files, ({"name": "bench", **connection}, contract), strict=True):
        file.write_text(yaml.safe_dump(content, sort_keys=False))
    return files


def verdicts(source: Any, contract: Path) -> dict[str, str]:
    """`source` is the file of a data source, or one that is open."""
    from soda_core.contracts import verify_contract_locally

    logging.disable(logging.CRITICAL)
    given = {"data_source_file_path": str(source)} if isinstance(source, Path) else {"data_sources": [source]}
    session = verify_contract_locally(**given, contract_file_path=str(contract))
    results = [result for verified in session.contract_verification_results for result in verified.check_results]
    return {
        result.check.name: {"PASSED": "pass", "FAILED": "fail"}.get(result.outcome.name, "error") for result in results
    }


def _translated(check: Check, prefix: str) -> tuple[str | None, str, dict[str, Any]]:
    kind: Any = check.expectation
    column = next(map(str, kind.own_columns()), None)
    low, high = (yaml.safe_load(str(getattr(kind, bound, "~"))) for bound in ("min_value", "max_value"))
    threshold = {"threshold": {"must_be_between": {"greater_than_or_equal": low, "less_than_or_equal": high}}}
    match type(kind).__name__:
        case "NotNull":
            return column, "missing", {}
        case "Between":
            return column, "invalid", {"valid_min": low, "valid_max": high}
        case "LengthBetween":
            return column, "invalid", {"valid_min_length": low, "valid_max_length": high}
        case "InSet" | "AcceptedValues":
            return column, "invalid", {"valid_values": kind.value_set}
        case "NotInSet":
            return column, "invalid", {"invalid_values": kind.value_set}
        case "MatchesRegex":
            return column, "invalid", {"valid_format": {"name": check.name, "regex": kind.regex}}
        case "References":
            parent = {"dataset": f"{prefix}/{kind.to}", "column": str(kind.field[0])}
            return column, "invalid", {"valid_reference_data": parent}
        case "Unique":
            return column, "duplicate", {}
        case "CompoundUnique":
            return None, "duplicate", {"columns": list(map(str, kind.column_list))}
        case "GreaterThan":
            return None, "failed_rows", {"expression": f"{kind.column_A} <= {kind.column_B}"}
        case "RowCountBetween":
            return None, "row_count", threshold
        case "MinBetween" | "MaxBetween" | "SumBetween" | "MeanBetween":
            return column, "aggregate", {"function": kind.label.partition("_")[0].replace("mean", "avg"), **threshold}
        case "MedianBetween":
            return None, "metric", {"expression": f"percentile_cont(0.5) within group (order by {column})", **threshold}
        case "DistinctCountBetween":
            return None, "metric", {"expression": f"count(distinct {column})", **threshold}
    raise ValueError(f"no translation for {check.name}")
