"""Reads PipeRider's assertion files, by writing each assertion as the check that it is."""

from collections.abc import Iterator, Mapping
from typing import Any

from dq_checks.config.keys import refuse_slips
from dq_checks.config.node import Entries, Node
from dq_checks.expectations import KINDS, find_kind
from dq_checks.sql.values import is_value
from dq_checks.wording import suggestion

_PLAIN = {
    "assert_column_exist": "expect_column_to_exist",
    "assert_column_not_null": "not_null",
    "assert_column_null": "expect_column_values_to_be_null",
    "assert_column_unique": "unique",
}
_RANGES = {
    "assert_row_count_in_range": ("count", "expect_table_row_count_to_be_between"),
    "assert_column_min_in_range": ("min", "expect_column_min_to_be_between"),
    "assert_column_max_in_range": ("max", "expect_column_max_to_be_between"),
    "assert_column_in_range": ("range", "expect_column_values_to_be_between"),
}
_RENAMED = {
    "assert_row_count": ("expect_table_row_count_to_be_between", {"min": "min_value", "max": "max_value"}),
    "assert_column_type": ("expect_column_generic_type_to_be_in", {"type": "types"}),
    "assert_column_in_types": ("expect_column_generic_type_to_be_in", {"types": "types"}),
    "assert_column_schema_type": ("expect_column_values_to_be_of_type", {"schema_type": "column_type"}),
}
_LIMITS = {
    "gt": ("min_value", True),
    "gte": ("min_value", False),
    "lt": ("max_value", True),
    "lte": ("max_value", False),
}


def is_assertion_file(entries: Entries) -> bool:
    """Its keys are tables, each with a list of tests or a mapping of columns."""
    tables = [node.value for node in entries.values() if isinstance(node.value, Mapping)]
    return any(isinstance(table.get("tests"), list) or isinstance(table.get("columns"), Mapping) for table in tables)


def as_assets(entries: Entries) -> Iterator[Node]:
    for name, table in entries.items():
        own = _described(table, "a table", "columns")
        columns = own["columns"].entries("'columns'") if "columns" in own else {}
        listed = [
            node.holding({"name": column, "checks": _checks(_described(node, "a column"))})
            for column, node in columns.items()
        ]
        yield table.holding({"name": name, "checks": _checks(own), "columns": listed})


def _described(node: Node, what: str, *more: str) -> Entries:
    entries = node.entries(what)
    refuse_slips(entries, ("tests", *more), what, strict=True)
    return entries


def _checks(owner: Entries) -> list[Node]:
    tests = owner["tests"].items("'tests'") if "tests" in owner else []
    return [node.holding(check) for node in tests for check in _translated(node)]


def _translated(node: Node) -> list[dict[str, Any]]:
    entries = node.entries("a test")
    if "metric" in entries:
        return [entries]
    name = entries.pop("name").value if "name" in entries else None
    given = entries.pop("assert").entries("'assert'") if "assert" in entries else {}
    if not isinstance(name, str):
        node.refuse("a test needs a 'name' or a 'metric'")
        return []
    checks = _built_in(name, given, node)
    if checks is None:
        kind = find_kind(name)
        if not kind or "asserts" not in kind.model_fields:
            known = [
                *_PLAIN,
                *_RANGES,
                *_RENAMED,
                "assert_column_value",
                *(n for n, k in KINDS.items() if "asserts" in k.model_fields),
            ]
            hint = suggestion(name, known, 0.8) or "."
            node.refuse(f"unknown assertion '{name}'{hint} Registered: {', '.join(sorted(known))}")
            return []
        checks = [{"test_name": name, "asserts": {key: value.value for key, value in given.items()}}]
    return [check | entries for check in checks]


def _built_in(name: str, given: Entries, node: Node) -> list[dict[str, Any]] | None:
    if name in _PLAIN:
        return [{"test_name": _PLAIN[name], **given}]
    if name in _RENAMED:
        kind, names = _RENAMED[name]
        return [{"test_name": kind, **{names.get(key, key): value for key, value in given.items()}}]
    if name in _RANGES:
        key, kind = _RANGES[name]
        bounds = given.pop(key).value if key in given else None
        if isinstance(bounds, list) and len(bounds) in (1, 2):
            return [{"test_name": kind, **dict(zip(("min_value", "max_value"), bounds, strict=False)), **given}]
        node.refuse(f"{name} needs '{key}: [low, high]' under 'assert'")
        return []
    if name != "assert_column_value":
        return None
    checks: list[dict[str, Any]] = (
        [{"test_name": "accepted_values", "values": given.pop("in")}] if "in" in given else []
    )
    ranges: dict[bool, dict[str, Any]] = {}
    for key in given.keys() & _LIMITS.keys():
        ranges.setdefault(_LIMITS[key][1], {})[_LIMITS[key][0]] = _as_value(given.pop(key))
    checks += [{"test_name": "expect_column_values_to_be_between", "strictly": s, **ranges[s]} for s in sorted(ranges)]
    if given or not checks:
        node.refuse("assert_column_value takes gt, gte, lt, lte or in under 'assert', and needs one of them")
    return checks


def _as_value(bound: Node) -> Node:
    """In PipeRider, text is never SQL."""
    is_text = isinstance(bound.value, str) and not is_value(bound.value)
    return bound.holding("'" + bound.value.replace("'", "''") + "'") if is_text else bound
