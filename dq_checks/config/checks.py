"""Reads one entry of a `checks:` list, in any of dbt's spellings."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from dq_checks.config.dbt.project import layered
from dq_checks.config.node import Entries, Node, keys_of, spellings
from dq_checks.config.reusable import take_parameters
from dq_checks.config.scope import Scope
from dq_checks.config.suite import Check
from dq_checks.config.templates import Trace, UnsupportedError, has_jinja
from dq_checks.errors import CheckError
from dq_checks.expectations import KINDS, Expectation, find_kind
from dq_checks.options import AssetName, ColumnText, Options, SqlText
from dq_checks.sql.fragments import SecondStatementError, read_fragment

OPTIONS = frozenset(Options.model_fields)
_NO_OPTIONS = Options.model_construct()
OTHER_SPELLINGS = {"group_by_columns": "group_by"}

HARMLESS_CONFIG = frozenset(
    {"meta", "store_failures", "store_failures_as", "schema", "database", "alias", "group", "docs"}
    | {"materialized", "sql_header", "static_analysis", "query_tag", "snowflake_warehouse", "labels"}
    | {"pre_hook", "post_hook", "pre-hook", "post-hook", "persist_docs", "full_refresh", "quoting", "grants"}
)
"""dbt's config keys that cannot change a verdict."""
DBT_CONFIG = HARMLESS_CONFIG | (OPTIONS - {"row_condition", "group_by"}) | {"fail_calc"}
"""What dbt does not count among a test's arguments."""


@dataclass(frozen=True)
class Written:
    """An entry as it stands, with what is inline, under `arguments:` and under `config:` side by side."""

    node: Node
    name: str
    entries: Entries

    @classmethod
    def read(cls, node: Node) -> "Written | None":
        name, body = _name_and_body(node)
        return None if name is None else cls(node, name, _flattened(body, name))

    def values(self, column: Node | None) -> dict[str, Any]:
        values = {key: node.value for key, node in self.entries.items()}
        values |= {other: values[name] for other, name in OTHER_SPELLINGS.items() if name in values}
        return values | ({"column_name": column.value} if column else {})


def read_defaults(node: Node | None) -> Entries:
    """The valid options of a `defaults:` block. Templates are checked where they are used."""
    entries = node.entries("defaults") if node else {}
    if "name" in entries:
        entries.pop("name").refuse("defaults cannot set 'name': every check needs its own")
    plain = {key: entry for key, entry in entries.items() if key not in OPTIONS or not has_jinja(str(entry.value))}
    return entries if not node or not plain or node.parse(Options, plain, "defaults") else {}


def read_check(written: Written, asset: str, scope: Scope) -> Check | None:
    """Raises UnsupportedError or TemplateError. Any other problem is noted, and None is returned."""
    node, what, trace = written.node, written.name.rpartition(".")[2], Trace()
    if not find_kind(written.name) and _is_disabled(scope.defaults | written.entries, scope):
        return None
    expanded = _expanded(replace(written, entries=_rendered(written.entries, scope, trace)), scope, trace)
    if expanded is None:
        return None
    kind = _kind(expanded, scope)
    arguments, given = _split(expanded.entries, kind)
    is_reusable = expanded.name != written.name
    if scope.column and (not is_reusable or _takes_the_column(kind, expanded, scope)):
        _add_column(arguments, scope.column, node, kind, what)
    expectation = node.parse(kind, arguments, what, also=kind.options)
    chosen = _with_defaults(given, _rendered(scope.defaults, scope, trace), kind, what)
    if scope.tags:
        chosen = layered(_rendered(scope.tags, scope, trace), chosen)
    chosen = {key: node.holding(value) for key, value in kind.default_options.items()} | chosen
    options = node.parse(Options, chosen, what) if chosen else _NO_OPTIONS
    if expectation is None or options is None:
        return None
    if "blocking" in given and options.blocking and options.severity == "warn":
        given["blocking"].refuse(f"{what}: a check with severity 'warn' never blocks; remove one of the two")
    if "blocking" in given and options.blocking and options.quarantine:
        given["blocking"].refuse(f"{what}: a check with 'quarantine' never blocks; remove one of the two")
    try:
        expectation.validate_with(options)
    except ValueError as error:
        node.refuse(f"{what}: {error}")
    columns = [scope.column.value] if scope.column else expectation.own_columns()
    name_parts = [*columns, what] if is_reusable else expectation.name_parts()
    return Check(asset, expectation, options, node.place, name_parts, trace, scope.column_pattern)


def _is_disabled(entries: Entries, scope: Scope) -> bool:
    enabled = scope.project.renderer.node(entries["enabled"], Trace()).value if "enabled" in entries else True
    return str(enabled).lower() == "false"


def _rendered(entries: Entries, scope: Scope, trace: Trace, /, **parameters: Any) -> Entries:
    """Only arguments and filters can reach an output, so only what they draw on is traced."""
    rendered: Entries = {}
    for key, node in entries.items():
        if key in HARMLESS_CONFIG and key not in parameters:
            rendered[key] = node
        elif key != "description" or parameters or not has_jinja(str(node.value)):  # dbt's own use doc()
            is_shown = key not in OPTIONS or key in ("where", "row_condition", "group_by", "description")
            rendered[key] = scope.project.renderer.node(node, trace if is_shown else Trace(), **parameters)
    return rendered


def _expanded(written: Written, scope: Scope, trace: Trace) -> Written | None:
    """A kind that the config defines, as the built-in check that it stands for."""
    used: list[str] = []
    while kind := scope.kinds.get(written.name):
        if written.name in used:
            written.node.refuse(f"the kind '{written.name}' is defined by itself")
            return None
        used.append(written.name)
        given = dict(written.entries)
        parameters = take_parameters(kind, given, written.node, written.name)
        inner = Written.read(kind.check)
        if parameters is None or inner is None:
            return None
        column = given.get("column_name") or scope.column
        parameters |= {"column_name": column.value} if column else {}
        entries = ({"description": kind.description} if kind.description else {}) | inner.entries
        inner_kind = find_kind(inner.name)
        if inner_kind and ("column_name" in entries or "column_name" not in inner_kind.model_fields):
            given.pop("column_name", None)
        for key in given.keys() - OPTIONS - HARMLESS_CONFIG - {"column_name"}:
            node = given.pop(key)
            node.refuse(f"{written.name} does not take '{key}'{node.hint(key, {*parameters, *OPTIONS})}")
        written = Written(written.node, inner.name, _rendered(entries, scope, trace, **parameters) | given)
    return written


def _takes_the_column(kind: type[Expectation], expanded: Written, scope: Scope) -> bool:
    """A reusable kind may use its column in a template instead, which a pattern of columns cannot fill."""
    return bool(scope.column_pattern) or ("column_name" in kind.model_fields and "column_name" not in expanded.entries)


def _kind(written: Written, scope: Scope) -> type[Expectation]:
    kind, counting = find_kind(written.name), (scope.defaults | written.entries).get("fail_calc")
    if scope.is_dbt and written.name in scope.project.macros.tests:
        raise UnsupportedError(f"the test '{written.name}' is a macro of the project")
    if kind is None:
        hint = written.node.hint(written.name.rpartition(".")[2], chain(KINDS, scope.kinds))
        raise UnsupportedError(f"unknown check '{written.name}'{hint}")
    if counting and "".join(str(counting.value).lower().split()) != "count(*)":
        raise UnsupportedError(f"a custom fail_calc ({counting.value}) is not supported")
    return kind


def assets_named(check: Check, node: Node) -> list[str]:
    """How a check refers to other assets, in arguments and within SQL. Refuses a second statement."""
    expectation, options = check.expectation, check.options
    named: list[str] = [name for _, name in expectation.texts(AssetName)]
    for argument, text in sql_texts(expectation, options):
        if isinstance(text, ColumnText) and "(" not in text and not _looks_like_statements(text):
            continue
        try:
            named += [piece.text for piece in read_fragment(text).pieces if piece.kind == "asset"]
        except SecondStatementError as error:
            node.refuse(f"'{argument}' {error}")
        except CheckError:
            continue  # other bad SQL is this check's error when it runs
    return named


def sql_texts(expectation: Expectation, options: Options) -> list[tuple[str, str]]:
    conditions = [("row_condition", options.row_condition), ("where", options.where)]
    groups = [("group_by", group) for group in options.group_by]
    return [*expectation.texts(SqlText), *groups, *((name, text) for name, text in conditions if text)]


def _looks_like_statements(column: str) -> bool:
    """A column may be called `a;b`, but hardly `a; drop table b`."""
    return " " in column.partition(";")[2].strip()


def _name_and_body(node: Node) -> tuple[str | None, Entries]:
    if isinstance(node.value, str):
        return node.value, {}
    entries = node.entries("a check") if isinstance(node.value, Mapping) else {}
    if "test_name" in entries:
        return str(entries.pop("test_name").value), entries
    if "metric" in entries and isinstance(entries["metric"].value, str):
        conditions = entries.pop("assert").entries("'assert'") if "assert" in entries else {}
        return "metric", entries | conditions
    if len(entries) == 1:
        ((name, body),) = entries.items()
        return name, body.entries(f"the arguments of {name}")
    if entries:
        first, *rest = entries
        node.refuse(f"a check has one name: indent '{rest[0]}' under '{first}', or start it with '- '")
    else:
        node.refuse("a check is a name, or a name with its arguments under it")
    return None, {}


def _flattened(body: Entries, what: str) -> Entries:
    blocks = [body.pop(name).entries(f"'{name}'") for name in ("arguments", "config") if name in body]
    flat: Entries = {}
    for key, node in (entry for block in (body, *blocks) for entry in block.items()):
        key = OTHER_SPELLINGS.get(key, key)
        if key in flat:
            node.refuse(f"{what} has '{key}' twice")
        flat[key] = node
    return flat


def _split(entries: Entries, kind: type[Expectation]) -> tuple[Entries, Entries]:
    """Arguments and options. As in dbt, a key without a value is as good as absent."""
    arguments: Entries = {}
    options: Entries = {}
    for key, node in entries.items():
        if key in keys_of(kind) or key in OPTIONS:
            if node.value is not None:
                (arguments if key in keys_of(kind) else options)[key] = node
        elif key not in HARMLESS_CONFIG and key != "fail_calc":
            arguments[key] = node
    return arguments, options


def _add_column(arguments: Entries, column: Node, node: Node, kind: type[Expectation], what: str) -> None:
    if "column_name" not in kind.model_fields:
        node.refuse(f"{what} is not about one column; move it to the checks of the asset")
        return
    keys = spellings(kind, "column_name")
    written = next((arguments[key] for key in keys if key in arguments), None)
    if written is None:
        arguments[keys[0]] = column
    elif written.value != column.value:
        written.refuse(f"{what} is under the column '{column.value}' but names '{written.value}'")


def _with_defaults(given: Entries, defaults: Entries, kind: type[Expectation], what: str) -> Entries:
    grouping = given.get("group_by") or defaults.get("group_by")
    accepted = kind.accepted_options(grouped=bool(grouping and grouping.value))
    for key, node in given.items():
        # dbt lets `where` be set on any test, and so on those that read no rows.
        if key not in accepted and key != "where":
            node.refuse(f"{what} does not take '{key}': it has no meaning for this check")
    return {key: node for key, node in (defaults | given).items() if key in accepted and not _is_absent(key, node)}


def _is_absent(key: str, node: Node) -> bool:
    """A template may leave a filter empty."""
    return node.value is None or (key in ("where", "row_condition") and not str(node.value).strip())
