"""A place in a config, which can be read as a model and can collect what is wrong with it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, TypeVar

from pydantic import AliasChoices, BaseModel, ValidationError
from pydantic_core import ErrorDetails

from dq_checks.config.yaml_file import LinedDict, LinedList
from dq_checks.errors import Place, Problem
from dq_checks.wording import suggestion

Model = TypeVar("Model", bound=BaseModel)
Entries = dict[str, "Node"]

MOST_HINTS = 100

_suggestion = lru_cache(maxsize=256)(suggestion)


@dataclass(slots=True)
class Node:
    value: Any
    file: str
    line: int | None
    problems: list[Problem]
    """Shared by all the nodes of a config, so that every fault is reported at once."""

    @property
    def place(self) -> Place:
        return Place(self.file, self.line)

    def refuse(self, message: str) -> None:
        self.problems.append(self.place.saying(message))

    def hint(self, name: str, candidates: Iterable[str], cutoff: float = 0.6) -> str:
        """Finding the nearest name is slow, and nobody reads the thousandth."""
        return _suggestion(name, tuple(candidates), cutoff) if len(self.problems) < MOST_HINTS else ""

    def holding(self, value: Any) -> "Node":
        return Node(value, self.file, self.line, self.problems)

    def child(self, key: Any) -> "Node":
        value = self.value[key]
        if isinstance(value, Node):
            return value
        if isinstance(self.value, LinedDict | LinedList):
            return Node(value, self.file, self.value.lines[key], self.problems)
        return self.holding(value) if self.line else Node(value, f"{self.file}[{key!r}]", None, self.problems)

    def entries(self, what: str) -> Entries:
        if isinstance(self.value, Mapping):
            return {str(key): self.child(key) for key in self.value}
        if self.value is not None:
            self.refuse(f"{what} must be a mapping of keys to values")
        return {}

    def items(self, what: str) -> Iterator["Node"]:
        if isinstance(self.value, list | tuple):
            yield from map(self.child, range(len(self.value)))
        elif self.value is not None:
            self.refuse(f"{what} must be a list; start each entry with '- '")

    def parse(
        self, model: type[Model], entries: Entries, what: str, also: frozenset[str] = frozenset()
    ) -> Model | None:
        """`also` holds further keys that could have been meant by an unknown one."""
        try:
            return model.model_validate({key: node.value for key, node in entries.items()})
        except ValidationError as failure:
            for error in failure.errors(include_url=False):
                node = entries.get(str(error["loc"][0]), self) if error["loc"] else self
                node.refuse(_explained(error, node, model, what, keys_of(model) | also))
            return None


@cache
def keys_of(model: type[BaseModel]) -> frozenset[str]:
    """The keys that a model takes, under all their spellings."""
    return frozenset(key for name in model.model_fields for key in spellings(model, name))


def spellings(model: type[BaseModel], field: str) -> list[str]:
    alias = model.model_fields[field].validation_alias
    return [str(choice) for choice in alias.choices] if isinstance(alias, AliasChoices) else [str(alias or field)]


def _explained(error: ErrorDetails, node: Node, model: type[BaseModel], what: str, known: frozenset[str]) -> str:
    key = error["loc"][0] if error["loc"] else None
    if error["type"] == "extra_forbidden":
        if key in known:
            return f"{what} has '{key}' twice, under two spellings"
        return f"{what} does not take '{key}'{node.hint(str(key), known)}"
    if error["type"] == "missing":
        choices = next(names for field in model.model_fields if key in (names := spellings(model, field)))
        return f"{what} needs {' or '.join(map(repr, choices))}"
    reason = error["msg"].removeprefix("Value error, ").replace(" after validation", "")
    if error["type"] != "value_error":
        reason = reason.removeprefix("Input ").removeprefix("List ").removeprefix("Value ").replace("should", "must")
        given = error["input"]
        reason += f", not '{given}'" if isinstance(given, str) and 0 < len(given) < 60 else ""
    return f"{what}: {reason}" if key is None else f"{what}: '{key}': {reason}"
