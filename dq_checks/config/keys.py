"""Tells keys that have nothing to do with checks from slips that would silently drop some."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

from dq_checks.config.node import Entries, Node
from dq_checks.expectations import find_kind
from dq_checks.options import Options
from dq_checks.wording import nearest

CHECK_LISTS = ("checks", "tests", "data_tests")
_HIDING = ("_", "x-", ".")

DBT_KEYS = frozenset(
    {
        "version",
        "description",
        "meta",
        "config",
        "tags",
        "docs",
        "data_type",
        "constraints",
        "quote",
        "quoting",
    }
    | {"access", "group", "groups", "latest_version", "versions", "deprecation_date", "policy_tags", "loader"}
    | {"external", "granularity", "time_spine", "database", "schema", "identifier", "overrides", "anchors"}
    | {"exposures", "macros", "analyses", "metrics", "semantic_models", "saved_queries", "unit_tests"}
    | {"column_types", "contract", "relation", "defined_in", "functions", "semantic_model", "entity"}
    | {"dimension", "enabled", "packages", "selectors"}
)
_ONLY_FOR_DBT = frozenset({"database", "identifier", "versions", "enabled"})
"""Under `assets:` these would do nothing, while their author counts on them."""


def refuse_slips(entries: Entries, known: tuple[str, ...], what: str, strict: bool) -> None:
    """Unless `strict`, as for dbt's files, a key is refused only if it seems to be about checks."""
    for key, node in entries.items():
        if key == "config" and isinstance(node.value, Mapping) and node.value.keys() & {*CHECK_LISTS, "columns"}:
            node.refuse("checks would not run under 'config'; put them beside it")
        if key in known or (key in DBT_KEYS and not (strict and key in _ONLY_FOR_DBT)) or _is_for_anchors(key, node):
            continue
        if find_kind(key):
            node.refuse(f"the check '{key}' must be an entry of a 'checks:' or 'tests:' list")
        elif key in Options.model_fields:
            node.refuse(f"'{key}' belongs to a check, or under 'defaults:'")
        elif strict or _is_near(key, known):
            node.refuse(f"{what} does not take '{key}'{node.hint(key, known)}")
        elif _lists_checks(node.value) or _holds_checks(node.value):
            node.refuse(f"the checks under '{key}' would not run; {what} has them under {_listing(known)}")


def is_about_checks(document: Node) -> bool:
    """A folder may hold unrelated YAML, but a file with checks in it is not that."""
    value = document.value
    if isinstance(value, Mapping):
        value = {key: item for key, item in value.items() if key not in DBT_KEYS and not str(key).startswith(_HIDING)}
    return _holds_checks(value)


def checks_written(asset: Entries) -> int:
    """Known before any is read, since lists of names multiply them."""

    def length(value: Any, otherwise: int = 0) -> int:
        return len(value) if isinstance(value, list) else otherwise

    own = {key: node.value for key, node in asset.items()}
    columns = own["columns"] if length(own.get("columns")) else []
    levels = [own | {"name": None}, *(column for column in columns if isinstance(column, Mapping))]
    return sum(length(level.get("name"), 1) * length(level.get(key)) for level in levels for key in CHECK_LISTS)


def _listing(known: Collection[str]) -> str:
    return " or ".join(f"'{key}'" for key in ("assets", "models", "tables", "checks", "tests") if key in known)


@lru_cache(maxsize=1024)
def _is_near(key: str, known: tuple[str, ...]) -> bool:
    return bool(nearest(key, known, cutoff=0.8))


def _is_for_anchors(key: str, node: Node) -> bool:
    """An anchor on a near miss such as `test: &shared` does not excuse it."""
    return key.startswith(_HIDING) or (_is_anchored(node.value) and not _is_near(key, (*CHECK_LISTS, "columns")))


def _is_anchored(value: Any) -> bool:
    return getattr(value, "is_anchored", False)


def _lists_checks(value: Any) -> bool:
    items = [item for item in value if not _is_anchored(item)] if isinstance(value, list) else []
    names = (next(iter(item), "") if isinstance(item, Mapping) else item for item in items)
    return any(isinstance(name, str) and find_kind(name) for name in names)


def _holds_checks(value: Any) -> bool:
    """At any depth, apart from what is anchored to be used elsewhere."""
    if isinstance(value, Mapping):
        return any(
            (key in CHECK_LISTS and _lists_checks(item)) or _holds_checks(item)
            for key, item in value.items()
            if key != "meta" and not _is_anchored(item)
        )
    return isinstance(value, list) and any(_holds_checks(item) for item in value if not _is_anchored(item))
