"""Compiles Jinja so that a template pays for all that it loops over and builds, and a runaway one is stopped."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, wraps
from math import prod
from typing import Any

from jinja2 import StrictUndefined, Template, Undefined, nodes, pass_context
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer

SPEND = "spend steps"
"""The name, which no template can write, of the function that is told of each cost."""

_ONE_EXPRESSION = re.compile(r"\s*\{\{-?((?:(?!\}\}|\{\{).)*?)-?\}\}\s*", re.DOTALL)
_LARGEST_PRODUCT = 20_000_000
_MULTIPLYING = {"replace", "join", "center", "ljust", "rjust", "zfill", "expandtabs", "indent", "batch", "slice"}
_HUGE_WIDTH = re.compile(r"[%:][-+ #<>^=.]*\d{8}")


@cache
def compiled(source: str) -> Callable[[dict[str, Any]], Any]:
    """A text that is one expression keeps its type, so that a var can be a list."""
    whole = _ONE_EXPRESSION.fullmatch(source)
    if not whole:
        return _metered_template(_SANDBOX.parse(source)).render
    return evaluating(next(_SANDBOX.parse(f"{{% set value = {whole[1]} %}}").find_all(nodes.Assign)).node)


def evaluating(expression: nodes.Node) -> Callable[[dict[str, Any]], Any]:
    template = _metered_template(nodes.Template([nodes.Assign(nodes.Name("value", "store"), expression)], lineno=1))
    return lambda names: _settled(vars(template.make_module(names))["value"])


def _metered_template(tree: nodes.Template) -> Template:
    return _SANDBOX.from_string(_Metering().visit(tree).set_lineno(1).set_environment(_SANDBOX))


def _settled(value: Any) -> Any:
    """Jinja is lazy; whatever would fail later fails here."""
    if isinstance(value, Undefined):
        str(value)
    if isinstance(value, Mapping):
        return {key: _settled(item) for key, item in value.items()}
    return [_settled(item) for item in value] if isinstance(value, list | tuple | range | Iterator) else value


class _Metering(NodeTransformer):
    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        node = super().generic_visit(node)
        if isinstance(node, nodes.For):
            node.iter = _through("metered", _through("list", node.iter))
        elif isinstance(node, nodes.Output):
            node.nodes = [_through("metered", part) for part in node.nodes]
        elif isinstance(node, nodes.Assign):
            node.node = _through("metered", node.node)
        elif isinstance(node, nodes.BinExpr | nodes.Concat) or (isinstance(node, nodes.Filter) and node.node):
            return _through("metered", node)
        return node


def _through(filter: str, node: nodes.Node) -> nodes.Filter:
    return nodes.Filter(node, filter, [], [], None, None, lineno=node.lineno)


@pass_context
def _metered(context: Context, value: Any) -> Any:
    spend, waiting = context[SPEND], [value]
    while waiting:
        item = waiting.pop()
        if isinstance(item, list | tuple | dict):
            spend(len(item))
            waiting += item.values() if isinstance(item, dict) else item
        elif isinstance(item, str | int):
            spend(len(item) // 10 if isinstance(item, str) else item.bit_length() // 10)
    return value


def _refuse_growth(name: str, operands: Sequence[Any]) -> None:
    """For what can fill the memory in one step, before there is a result to pay for."""
    sized = [len(side) for side in operands if isinstance(side, str | list | tuple)]
    numbers = [abs(side) for side in operands if isinstance(side, int)]
    if name == "**":
        is_huge = len(numbers) == 2 and numbers[0].bit_length() * numbers[1] > 10_000
    elif name in ("%", "format"):
        is_huge = isinstance(operands[0], str) and bool(_HUGE_WIDTH.search(operands[0]))
    else:
        grows = sized and (name == "*" or name in _MULTIPLYING)
        is_huge = bool(grows) and prod(size or 1 for size in sized + numbers) > _LARGEST_PRODUCT
    if is_huge:
        raise OverflowError(f"the result of '{name}' is too large")


def _guarded(name: str, filter: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(filter)
    def call(*args: Any, **kwargs: Any) -> Any:
        _refuse_growth(name, [*args, *kwargs.values()])
        return filter(*args, **kwargs)

    return call


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"*", "**", "%"})

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        _refuse_growth(operator, [left, right])
        return super().call_binop(context, operator, left, right)

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        context[SPEND](10)
        owner = getattr(getattr(function, "__wrapped__", function), "__self__", None)
        if isinstance(owner, str):
            _refuse_growth(function.__name__, [owner, *args, *kwargs.values()])
        return _metered(context, super().call(context, function, *args, **kwargs))


_SANDBOX = _Sandbox(undefined=StrictUndefined, optimized=False)
_SANDBOX.globals = {name: _SANDBOX.globals[name] for name in ("dict", "range")}
_SANDBOX.filters |= {
    name: _guarded(name, _SANDBOX.filters[name]) for name in _SANDBOX.filters.keys() & {*_MULTIPLYING, "format"}
}
_SANDBOX.filters["metered"] = _metered
# Values are converted where they are used, so dbt's markers have nothing to do.
_SANDBOX.filters |= dict.fromkeys(["as_number", "as_bool", "as_text", "as_native"], lambda value: value)
