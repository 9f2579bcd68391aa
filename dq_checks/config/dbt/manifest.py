"""What dbt's manifest says about the assets that Dagster made from it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dq_checks.engines import Location
from dq_checks.sql.values import parse_number

_CALL = re.compile(r"\s*(ref|source)\s*\((.*)\)\s*", re.DOTALL | re.IGNORECASE)
_ARGUMENT = re.compile(r"""(\w+\s*=\s*)?(?:'([^']*)'|"([^"]*)"|([\w.]+))""")


class Reference(NamedTuple):
    """A model, seed or snapshot or, if it has a `source`, a table of that source."""

    name: str
    source: str | None = None
    version: str | None = None
    """None means the latest."""

    @classmethod
    def parse(cls, text: str) -> "Reference | None":
        call = _CALL.fullmatch(text)
        arguments = [(keyword, "".join(value)) for keyword, *value in _ARGUMENT.findall(call[2])] if call else []
        names = [value for keyword, value in arguments if not keyword]
        if not call or not names:
            return None
        if call[1].lower() == "source":
            return cls(names[-1], source=names[0])
        return cls(names[-1], version=next((value for keyword, value in arguments if keyword), None))


class Placed(NamedTuple):
    key: str
    location: Location | None
    is_guess: bool = False
    """Only dbt could work out its alias or its schema."""


@dataclass
class Manifest:
    resources: dict[Reference, Placed] = field(default_factory=dict)
    checks: dict[tuple[str, str], list[Mapping[str, Any]]] = field(default_factory=dict)
    """The dbt tests that are Dagster checks already, by asset key and kind of test."""

    def add_resource(self, node: Mapping[str, Any], key: str) -> None:
        table = node.get("identifier") or node.get("alias") or node["name"]
        placed = Placed(key, Location(table, node.get("schema")))
        version = node.get("version")
        reference = Reference(node["name"], node.get("source_name"), None if version is None else str(version))
        self.resources[reference] = placed
        if version == node.get("latest_version"):
            self.resources[reference._replace(version=None)] = placed

    def add_check(self, node: Mapping[str, Any], key: str) -> None:
        if test := node.get("test_metadata"):
            arguments = {name: value for name, value in test["kwargs"].items() if name != "model"}
            self.checks.setdefault((key, test["name"]), []).append(arguments | {"where": node["config"].get("where")})

    def runs_already(self, key: str, test: str, written: Mapping[str, Any]) -> bool:
        """`written` holds the arguments and config as they are in the file, which is how dbt records them too."""
        return any(
            all(_same(value, written.get(name), name) for name, value in arguments.items())
            for arguments in self.checks.get((key, test.rpartition(".")[2]), [])
        )


def _same(recorded: Any, written: Any, name: str = "") -> bool:
    if name == "where" and (written is None or "{" in str(written)):
        return written is not None or recorded is None  # of a filter, dbt records only the rendered text
    if isinstance(recorded, list) and isinstance(written, list):
        return len(recorded) == len(written) and all(map(_same, recorded, written))
    if isinstance(recorded, bool):
        return recorded == (str(written).lower() in ("true", "yes", "on"))
    if isinstance(recorded, int | float):
        return parse_number(str(recorded)) == parse_number(str(written))
    return str(recorded).strip('"') == str(written).strip('"')
