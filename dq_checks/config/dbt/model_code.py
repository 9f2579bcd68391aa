"""The `config()` in a model's own code, as far as it says where and whether the model is built."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from jinja2 import Environment, TemplateSyntaxError, nodes

from dq_checks.config.templates import UNKNOWN, Renderer

_WANTED = ("schema", "alias", "enabled", "materialized", "target_schema", "tags", "meta")
_PARSER = Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])
_OTHER_OUTPUT = re.compile(r"\{\{(?!-?\s*config)[^{}]*\}\}")
_SNAPSHOT = re.compile(r"\{%-?\s*snapshot\s+(\w+)\s*-?%\}(.*?)\{%-?\s*endsnapshot", re.DOTALL)


def snapshots_in(file: Path) -> dict[str, str]:
    return _snapshots(file, file.read_text("utf-8-sig", "replace"))


def _snapshots(file: Path, text: str) -> dict[str, str]:
    return dict(_SNAPSHOT.findall(text)) if file.suffix == ".sql" else {}


def config_in(file: Path, name: str, renderer: Renderer) -> dict[str, Any]:
    """A value that only dbt could work out is UNKNOWN."""
    whole = file.read_text("utf-8-sig", "replace")
    text = _snapshots(file, whole).get(name) or whole
    reader = _Reader(renderer)
    with suppress(SyntaxError, ValueError, TemplateSyntaxError):  # dbt builds no such model
        template = "".join(_python_configs(text)) if file.suffix == ".py" else _OTHER_OUTPUT.sub("", text)
        reader.read(_PARSER.parse(template).body if "config" in template else [], is_certain=True)
    return reader.config


def _python_configs(text: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "dbt.config":
            yield f"{{{{ {ast.unparse(node).removeprefix('dbt.')} }}}}"


def _config_calls(node: nodes.Node) -> list[nodes.Call]:
    return [call for call in node.find_all(nodes.Call) if getattr(call.node, "name", None) == "config"]


class _Reader:
    """Follows `if` and `set`, and runs nothing else of the model."""

    def __init__(self, renderer: Renderer) -> None:
        self.config: dict[str, Any] = {}
        self._renderer = renderer
        self._assigned: dict[str, Any] = {}

    def read(self, body: Sequence[nodes.Node], is_certain: bool) -> None:
        for node in body:
            if isinstance(node, nodes.If) and (node.find(nodes.Assign) or _config_calls(node)):
                self._read_branches(node, is_certain)
            elif isinstance(node, nodes.Assign) and isinstance(node.target, nodes.Name):
                self._assigned[node.target.name] = self._value(node.node) if is_certain else UNKNOWN
            else:
                is_reached = is_certain and isinstance(node, nodes.Output | nodes.ExprStmt)
                for found in map(self._arguments, _config_calls(node)):
                    self.config |= {key: found[key] if is_reached else UNKNOWN for key in _WANTED if key in found}

    def _read_branches(self, node: nodes.If, is_certain: bool) -> None:
        for branch in (node, *node.elif_):
            if holds := self._value(branch.test):
                is_certain &= holds is not UNKNOWN
                self.read(branch.body, is_certain)
                if holds is not UNKNOWN:
                    return
        self.read(node.else_, is_certain)

    def _arguments(self, call: nodes.Call) -> dict[str, Any]:
        found = {argument.key: self._value(argument.value) for argument in call.kwargs if argument.key in _WANTED}
        for mapping in filter(None, [*call.args, call.dyn_kwargs]):
            if isinstance(mapping, nodes.Dict):
                found |= {str(self._value(pair.key)): self._value(pair.value) for pair in mapping.items}
            else:
                value = self._value(mapping)
                found |= value if isinstance(value, dict) else dict.fromkeys(_WANTED, UNKNOWN)
        return found

    def _value(self, expression: nodes.Node) -> Any:
        parts = (expression, *expression.find_all(nodes.Node))
        if isinstance(expression, nodes.Literal) and all(isinstance(part, nodes.Const | nodes.List) for part in parts):
            return expression.as_const()
        known = {name: value for name, value in self._assigned.items() if value is not UNKNOWN}
        return self._renderer.evaluated(expression, known)
