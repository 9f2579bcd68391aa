"""Reads one entry of a `checks:` list, in any of dbt's spellings."""

from collections.abc import Mapping

from dq_checks.config.node import Entries, Node, keys_of, spellings
from dq_checks.errors import CheckError
from dq_checks.expectations import KINDS, Expectation, find_kind
from dq_checks.options import AssetName, ColumnText, Options, SqlText
from dq_checks.sql.fragments import SecondStatementError, read_fragment
from dq_checks.wording import suggestion

OPTIONS = frozenset(Options.model_fields)
_OTHER_SPELLINGS = {"group_by_columns": "group_by"}

HARMLESS_CONFIG = frozenset(
    {"meta", "store_failures", "store_failures_as", "schema", "database", "alias", "group", "docs"}
    | {"materialized", "sql_header", "static_analysis", "query_tag", "snowflake_warehouse", "labels"}
)
"""dbt's config keys that cannot change a verdict."""


def read_defaults(node: Node | None) -> Entries:
    """The valid options of a `defaults:` block."""
    if node is None:
        return {}
    entries = node.entries("defaults")
    if "name" in entries:
        entries.pop("name").refuse("defaults cannot set 'name': every check needs its own")
    return entries if node.parse(Options, entries, "defaults") else {}


def read_check(node: Node, column: Node | None, defaults: Entries) -> tuple[Expectation, Options] | None:
    name, body = _name_and_body(node)
    if name is None:
        return None
    kind = find_kind(name)
    if kind is None:
        node.refuse(f"unknown check '{name}'{suggestion(name.rpartition('.')[2], KINDS)}")
        return None
    what = name.rpartition(".")[2]
    arguments, given = _split(_flattened(body, what, keys_of(kind)), kind)
    if column is not None:
        _add_column(arguments, column, node, kind, what)
    expectation = node.parse(kind, arguments, what, also=kind.options)
    options = node.parse(Options, _with_defaults(given, defaults, kind, what), what)
    if expectation is None or options is None:
        return None
    if "blocking" in given and options.blocking and options.severity == "warn":
        given["blocking"].refuse(f"{what}: a check with severity 'warn' never blocks; remove one of the two")
    try:
        expectation.validate_with(options)
    except ValueError as error:
        node.refuse(f"{what}: {error}")
    return expectation, options


def assets_named(expectation: Expectation, options: Options, node: Node) -> list[str]:
    """How a check refers to other assets, in arguments and within SQL. Refuses a second statement."""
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
    if len(entries) == 1:
        ((name, body),) = entries.items()
        return name, body.entries(f"the arguments of {name}")
    if entries:
        first, *rest = entries
        node.refuse(f"a check has one name: indent '{rest[0]}' under '{first}', or start it with '- '")
    else:
        node.refuse("a check is a name, or a name with its arguments under it")
    return None, {}


def _flattened(body: Entries, what: str, own_keys: frozenset[str]) -> Entries:
    """What is inline, under `arguments:` and under `config:`, side by side."""
    blocks = [body.pop(name).entries(f"'{name}'") for name in ("arguments", "config") if name in body]
    flat: Entries = {}
    for key, node in (entry for block in (body, *blocks) for entry in block.items()):
        key = _OTHER_SPELLINGS.get(key, key)
        if key in flat:
            node.refuse(f"{what} has '{key}' twice")
        elif key in own_keys or key not in HARMLESS_CONFIG:
            flat[key] = node
    return flat


def _split(entries: Entries, kind: type[Expectation]) -> tuple[Entries, Entries]:
    """Arguments and options. As in dbt, a key without a value is as good as absent."""
    arguments: Entries = {}
    options: Entries = {}
    for key, node in entries.items():
        if node.value is not None or key not in OPTIONS | keys_of(kind):
            (options if key in OPTIONS and key not in keys_of(kind) else arguments)[key] = node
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
    return {key: node for key, node in (defaults | given).items() if key in accepted}
