"""The reference of all kinds, as Markdown. `make docs` writes it to docs/reference.md."""

import inspect
from types import ModuleType
from typing import Any

from dq_checks.config.node import spellings
from dq_checks.expectations import FAMILIES, KINDS, Expectation
from dq_checks.expectations.base import ALWAYS

_NOTABLE_OPTIONS = ("row_condition", "group_by", "mostly", "nulls", "on_empty", "quarantine")


def reference() -> str:
    intro = (
        "# Reference\n\nGenerated from the kinds' definitions by `make docs`. A name may have the prefix "
        "`dbt_expectations.` or `dbt_utils.`. Under a column, `column_name` is that column. Required arguments "
        f"are in bold. Every kind takes the [options](checks.md#options) {_code(sorted(ALWAYS))}; one that takes "
        "`row_condition` also takes `where`, `sample`, `limit`, `timezone` and `scope`.\n"
    )
    return "\n".join([intro, *map(_family, FAMILIES)])


def _family(module: ModuleType) -> str:
    kinds = dict.fromkeys(kind for kind in KINDS.values() if kind.__module__ == module.__name__)
    title = module.__name__.rpartition(".")[2].replace("_", " ").capitalize().replace("sql", "SQL")
    return "\n".join([f"## {title}\n\n{inspect.getdoc(module)}\n", *map(_kind, kinds)])


def _kind(kind: type[Expectation]) -> str:
    properties = kind.model_json_schema(by_alias=False)["properties"]
    fields = sorted(kind.model_fields, key=lambda name: not kind.model_fields[name].is_required())
    lines = [f"- Also called {_code(kind.names[1:])}"] if kind.names[1:] else []
    lines += [f"- Arguments: {', '.join(_argument(kind, name, properties[name]) for name in fields)}"]
    if options := [name for name in _NOTABLE_OPTIONS if name in kind.options]:
        lines += [f"- Options: {_code(options)}"]
    return f"### {kind.names[0]}\n\n{inspect.getdoc(kind)}\n\n" + "\n".join(lines) + "\n"


def _argument(kind: type[Expectation], name: str, schema: dict[str, Any]) -> str:
    field, written = kind.model_fields[name], " or ".join(f"`{key}`" for key in spellings(kind, name))
    choices = [choice for option in schema.get("anyOf", [schema]) for choice in option.get("enum", [])]
    notes = [" / ".join(choices)] if choices else []
    if not field.is_required() and field.default not in (None, "", []):
        notes.append(f"default {str(field.default).lower()}")
    return (f"**{written}**" if field.is_required() else written) + (f" ({'; '.join(notes)})" if notes else "")


def _code(names: Any) -> str:
    return ", ".join(f"`{name}`" for name in names)


if __name__ == "__main__":
    print(reference(), end="")
