"""A source's `freshness`, as a check."""

from collections.abc import Mapping
from typing import Any

from dq_checks.config.dbt.resources import Resource
from dq_checks.config.node import Node


def freshness_entry(resource: Resource) -> Node | None:
    """The check as it would be written by hand. Its `column_name` is None if the source names no column."""
    node = resource.config.get("freshness") if resource.references[0].source else None
    settings: dict[str, Any] = dict(node.value) if node else {}
    # dbt treats a limit without a count as none.
    limits = {key: age for key, age in settings.items() if key != "filter" and not _is_unset(age)}
    if not node or not limits:
        return None
    field = resource.config.get("loaded_at_field")
    arguments = {"name": "freshness", "column_name": field and field.value, "where": settings.get("filter")}
    return node.holding({"freshness": arguments | limits | {"severity": None if "error_after" in limits else "warn"}})


def _is_unset(age: Any) -> bool:
    return age is None or (isinstance(age, Mapping) and age.get("count") is None and age.keys() <= {"count", "period"})
