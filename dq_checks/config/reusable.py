"""Kinds that a config defines for itself, under `kinds:`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dq_checks.config.models import KindConfig
from dq_checks.config.node import Entries, Node
from dq_checks.config.sources import ConfigSource, documents
from dq_checks.errors import ConfigError, Problem
from dq_checks.expectations import find_kind
from dq_checks.sql.values import parse_number


@dataclass(frozen=True)
class ReusableKind:
    parameters: dict[str, Any]
    """With their defaults. One without a default is required."""
    check: Node
    description: Node | None


def read_kinds(listed: Node, kinds: dict[str, ReusableKind]) -> None:
    for name, node in listed.entries("'kinds'").items():
        entries = node.entries(f"the kind {name}")
        settings = node.parse(KindConfig, entries, f"the kind {name}")
        if name in kinds or find_kind(name):
            node.refuse(f"there already is a kind '{name}'")
        elif settings:
            parameters = settings.parameters
            defaults = parameters if isinstance(parameters, dict) else dict.fromkeys(parameters)
            kinds[name] = ReusableKind(defaults, entries["check"], entries.get("description"))


def kinds_defined_in(config: ConfigSource) -> list[str]:
    kinds: dict[str, ReusableKind] = {}
    problems: list[Problem] = []
    for document, _ in documents(config, problems):
        if isinstance(document.value, Mapping) and "kinds" in document.value:
            read_kinds(document.child("kinds"), kinds)
    if problems:
        raise ConfigError(problems)
    return list(kinds)


def take_parameters(kind: ReusableKind, given: Entries, node: Node, what: str) -> dict[str, Any] | None:
    """Removes the kind's parameters from what is given, and returns their values for the template."""
    values = {name: given.pop(name).value if name in given else default for name, default in kind.parameters.items()}
    missing = [name for name, value in values.items() if value is None]
    for name in missing:
        node.refuse(f"{what} needs '{name}'")
    return None if missing else {name: as_python(value) for name, value in values.items()}


def as_python(value: Any) -> Any:
    """Numbers and booleans as such, where that does not change their text."""
    if isinstance(value, Mapping):
        return {key: as_python(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(as_python, value))
    if not isinstance(value, str):
        return value
    number = parse_number(value)
    if number is not None and str(number) == value:
        return int(number) if value.lstrip("-").isdigit() else float(value) if repr(float(value)) == value else number
    return {"true": True, "false": False}.get(value, value)
