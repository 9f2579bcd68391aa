"""Tells keys that have nothing to do with checks from slips that would silently drop some."""

from collections.abc import Collection, Mapping

from dq_checks.config.node import Entries, Node
from dq_checks.expectations import find_kind
from dq_checks.options import Options
from dq_checks.wording import nearest, suggestion

CHECK_LISTS = ("checks", "tests", "data_tests")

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


def refuse_slips(entries: Entries, known: Collection[str], what: str, strict: bool) -> None:
    """Unless `strict`, as for dbt's files, a key is refused only if it seems to be about checks."""
    for key, node in entries.items():
        if key in known or key in DBT_KEYS or _only_holds_anchors(key):
            continue
        if find_kind(key):
            node.refuse(f"the check '{key}' must be an entry of a 'checks:' or 'tests:' list")
        elif key in Options.model_fields:
            node.refuse(f"'{key}' belongs to a check, or under 'defaults:'")
        elif strict or nearest(key, known, cutoff=0.8):
            node.refuse(f"{what} does not take '{key}'{suggestion(key, known)}")
        elif _lists_checks(node):
            node.refuse(f"the checks under '{key}' would not run; did you mean 'checks' or 'tests'?")


def _only_holds_anchors(key: str) -> bool:
    return key.startswith(("_", "x-", "."))


def _lists_checks(node: Node) -> bool:
    if not isinstance(node.value, list):
        return False
    names = (next(iter(item), "") if isinstance(item, Mapping) else item for item in node.value)
    return any(isinstance(name, str) and find_kind(name) for name in names)
