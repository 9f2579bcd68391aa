"""The macros with which a project replaces dbt's own."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from dq_checks.config.node import Node
from dq_checks.config.templates import Renderer, TemplateError, Trace, UnsupportedError

_COMMENT = re.compile(r"\{#.*?#\}", re.DOTALL)
_TEST = re.compile(r"\{%-?\s*(?:test\s+|macro\s+(?:\w+__)?test_)(\w+)\s*\(")
_NAMING = re.compile(r"(\{%-?\s*macro\s+((?:\w+__)?generate_(schema|alias)_name)\s*\(.*?endmacro\s*-?%\})", re.DOTALL)


class Macros:
    def __init__(self, files: Iterable[Path], renderer: Renderer) -> None:
        text = "".join(_COMMENT.sub("", file.read_text("utf-8", "replace")) for file in files)
        self.tests = frozenset(_TEST.findall(text))
        self.naming = {what: f"{macro}{{{{ {name}(custom, node) }}}}" for macro, name, what in _NAMING.findall(text)}
        self._renderer = renderer

    def generated(self, what: str, custom: str | None, node: Mapping[str, Any]) -> str | None:
        """The `schema` or the `alias` that the project's macro gives, if it has one that can be run here."""
        if what not in self.naming:
            return None
        names = {"custom": custom, "node": node, "generate_schema_name_for_env": self._schema_for_env}
        try:
            return str(self._renderer.node(Node(self.naming[what], "", None, []), Trace(), **names).value).strip()
        except (TemplateError, UnsupportedError):
            return None

    def _schema_for_env(self, custom: str | None, node: Any) -> Any:
        return custom if custom and self._renderer.target("name") == "prod" else self._renderer.target("schema")
