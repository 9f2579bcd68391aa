"""Jinja in values, as dbt has it, in a sandbox."""

import datetime as real_datetime
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

from dq_checks.config.node import Node
from dq_checks.config.yaml_file import LinedDict, LinedList

MAX_TEMPLATE_STEPS = 2_000_000
"""For one check. A step is an item looped over or built, or ten characters."""

UNKNOWN = object()
"""A value that only dbt could work out."""

_BARE_CALL = re.compile(r"\s*((ref|source)\s*\([^(){]*)?(var|env_var)\s*\(.*\)\s*", re.DOTALL)
_TAG = re.compile(r"\{\{.*?\}\}|\{%.*?%\}", re.DOTALL)
_REQUIRED = object()
_MOST_NESTED_VARS = 10
_STEPS_OF_A_NESTED_VAR = 200


class UnsupportedError(Exception):
    """Something that dbt could run and this library cannot. It may be skipped on request."""


class TemplateError(Exception):
    """A value's Jinja is wrong."""


def has_jinja(text: str) -> bool:
    return "{{" in text or "{%" in text or ("(" in text and bool(_BARE_CALL.fullmatch(text)))


@dataclass
class Trace:
    """What rendering one check drew on."""

    secrets: set[str] = field(default_factory=set)
    """Values of environment variables."""
    stable_text: dict[str, str] = field(default_factory=dict)
    """For each rendered text, the part of it that is the same in every environment and on every day."""
    reads_clock: bool = False
    steps: int = 0

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_TEMPLATE_STEPS:
            raise TemplateError(f"a template takes more than the limit of {MAX_TEMPLATE_STEPS:,} steps")


@dataclass
class Renderer:
    variables: Mapping[str, Any]
    target: Callable[[str], Any]
    now: real_datetime.datetime
    secrets: set[str] = field(default_factory=set)
    """The values of all the environment variables that were read."""

    def node(self, node: Node, trace: Trace, /, **parameters: Any) -> Node:
        """The node with every text in it rendered."""
        value = self._value(node.value, trace, parameters, depth=0)
        return node if value is node.value else node.holding(value)

    def evaluated(self, expression: Any, names: Mapping[str, Any]) -> Any:
        """The value of an expression that Jinja has parsed, or UNKNOWN."""
        from dq_checks.config.sandbox import SPEND, evaluating

        trace = Trace()
        try:
            return evaluating(expression)({**self._names(trace, 0), **names, SPEND: trace.spend})
        except Exception:  # it may call anything that only dbt has
            return UNKNOWN

    def _value(self, value: Any, trace: Trace, parameters: Mapping[str, Any], depth: int) -> Any:
        if isinstance(value, str):
            return self._text(value, trace, parameters, depth) if has_jinja(value) else value
        if isinstance(value, Mapping):
            copy: Any = LinedDict({key: self._value(item, trace, parameters, depth) for key, item in value.items()})
        elif isinstance(value, list | tuple):
            copy = LinedList(self._value(item, trace, parameters, depth) for item in value)
        else:
            return value
        if isinstance(value, LinedDict | LinedList):
            copy.lines = value.lines
            return copy
        return dict(copy) if isinstance(value, Mapping) else list(copy)

    def _text(self, template: str, trace: Trace, parameters: Mapping[str, Any], depth: int) -> Any:
        import jinja2  # slow to import, and many configs do without

        from dq_checks.config.sandbox import SPEND, compiled

        trace.spend(_STEPS_OF_A_NESTED_VAR if depth else 0)
        source = f"{{{{ {template} }}}}" if _BARE_CALL.fullmatch(template) else template
        names = {**self._names(trace, depth), **parameters, SPEND: trace.spend}
        try:
            value = compiled(source)(names)
        except jinja2.UndefinedError as error:
            raise UnsupportedError(f"unknown macro or name in '{template}': {error}") from None
        except jinja2.TemplateAssertionError as error:
            raise UnsupportedError(f"unknown filter in '{template}': {error}") from None
        except (TemplateError, UnsupportedError):
            raise
        except Exception as error:  # a template can raise whatever the Python that it calls does
            raise TemplateError(f"cannot render '{template}': {error}") from None
        if isinstance(value, str) and not parameters:
            trace.stable_text[value] = _TAG.sub("", source)
        return value

    def _names(self, trace: Trace, depth: int) -> dict[str, Any]:
        def var(name: str, default: Any = _REQUIRED) -> Any:
            value = self.variables.get(name, default)
            if value is _REQUIRED:
                raise TemplateError(f"the var '{name}' is not set; set it in dbt_project.yml or with --vars")
            if depth > _MOST_NESTED_VARS:
                raise TemplateError(f"the var '{name}' refers to itself")
            return self._value(value, trace, {}, depth + 1)

        def env_var(name: str, default: Any = _REQUIRED) -> Any:
            if name in os.environ:
                trace.secrets.add(os.environ[name])
                self.secrets.add(os.environ[name])
            elif default is _REQUIRED:
                raise TemplateError(f"the environment variable '{name}' is not set")
            return os.environ.get(name, default)

        def now() -> real_datetime.datetime:
            trace.reads_clock = True
            return self.now.astimezone(real_datetime.UTC)

        return {
            "var": var,
            "env_var": env_var,
            "target": _Target(self.target),
            "modules": SimpleNamespace(datetime=_datetime_module(now)),
            "ref": _written_back("ref"),
            "source": _written_back("source"),
            "this": "{table}",
            "model": "{table}",
        }


class _Target:
    """Looks a setting up only when it is used, so that a config that needs no target needs no profile."""

    def __init__(self, lookup: Callable[[str], Any]) -> None:
        self._lookup = lookup

    def __getitem__(self, name: str) -> Any:
        return self._lookup(name)


def _written_back(function: str) -> Callable[..., str]:
    """References are resolved later, once every file is read."""

    def call(*names: Any, **version: Any) -> str:
        arguments = [*(f"'{name}'" for name in names), *(f"v='{value}'" for value in version.values())]
        return f"{function}({', '.join(arguments)})"

    return call


def _datetime_module(now: Callable[[], real_datetime.datetime]) -> SimpleNamespace:
    """Python's datetime, on the run's clock and in UTC."""

    class Date(real_datetime.date):
        @classmethod
        def today(cls) -> Any:
            return now().date()

    class DateTime(real_datetime.datetime):
        @classmethod
        def now(cls, tz: real_datetime.tzinfo | None = None) -> Any:
            return now().astimezone(tz) if tz else now().replace(tzinfo=None)

        @classmethod
        def today(cls) -> Any:
            return cls.now()

        utcnow = today

    others = {name: getattr(real_datetime, name) for name in ("time", "timedelta", "timezone")}
    return SimpleNamespace(date=Date, datetime=DateTime, **others)
