"""A JSON Schema of the config, for editors, made from the models that validate it."""

import inspect
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel

from dq_checks.config import AssetConfig, ColumnConfig
from dq_checks.config.checks import HARMLESS_CONFIG, OTHER_SPELLINGS
from dq_checks.config.dbt.resources import SECTIONS
from dq_checks.config.keys import CHECK_LISTS, DBT_KEYS
from dq_checks.config.models import KindConfig
from dq_checks.config.node import spellings
from dq_checks.expectations import KINDS, Expectation
from dq_checks.options import Options

Schema = dict[str, Any]

_PREFIXES = ("", "dbt_expectations.", "dbt_utils.")
_TEMPLATE = {"type": "string", "pattern": r"\{[{%]|^(env_)?var\("}


def json_schema(own_kinds: Iterable[str] = ()) -> Schema:
    """`own_kinds` are the names that a config defines under `kinds:`."""
    definitions: Schema = {}
    options = _properties(Options, definitions)
    options |= {other: options[name] for other, name in OTHER_SPELLINGS.items()}
    definitions |= {f"option.{name}": schema for name, schema in options.items()}
    definitions |= {kind.names[0]: _kind(kind, definitions) for kind in set(KINDS.values())}
    by_name = {prefix + name: _ref(kind.names[0]) for name, kind in KINDS.items() for prefix in _PREFIXES}
    by_name |= {name: {} for name in own_kinds}
    bare = [name for name in by_name if not (kind := KINDS.get(name.rpartition(".")[2])) or not _required(kind)]
    definitions["check"] = {
        "anyOf": [
            {"enum": bare},
            _closed(definitions["metric"]["properties"] | {"assert": {"type": "object"}}) | {"required": ["metric"]},
            _closed(by_name) | {"minProperties": 1, "maxProperties": 1},
            {"type": "object", "required": ["test_name"], "properties": {"test_name": {"enum": list(by_name)}}},
        ]
    }
    defaults = _closed({name: _ref(f"option.{name}") for name in options if name != "name"})
    shared: Schema = {name: {} for name in DBT_KEYS} | {name: _list_of("check") for name in CHECK_LISTS}
    column = _properties(ColumnConfig, definitions) | shared
    asset = shared | _properties(AssetConfig, definitions) | {name: _list_of("check") for name in CHECK_LISTS}
    asset |= {"columns": _list_of("column"), "defaults": defaults}
    definitions |= {
        "column": _closed(column),
        "asset": _closed(asset),
        "model": {"type": "object", "required": ["name"], "properties": asset},
        "source": {"type": "object", "required": ["name"], "properties": {"tables": _list_of("model")}},
    }
    top: Schema = {name: {} for name in DBT_KEYS} | {name: _list_of("model") for name in SECTIONS}
    top |= {"assets": _list_of("asset"), "sources": _list_of("source"), "defaults": defaults}
    top["kinds"] = {"type": "object", "additionalProperties": KindConfig.model_json_schema()}
    header = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "dq_checks config"}
    return (
        header
        | _closed(top)
        | {"patternProperties": {r"^(_|x-|\.)": {}}, "definitions": dict(sorted(definitions.items()))}
    )


def _kind(kind: type[Expectation], definitions: Schema) -> Schema:
    taken = [*kind.options, "where", *(other for other, name in OTHER_SPELLINGS.items() if name in kind.options)]
    options = {name: _ref(f"option.{name}") for name in sorted(taken)}
    config: Schema = {name: {} for name in sorted(HARMLESS_CONFIG | {"fail_calc"})} | options
    arguments = config | _properties(kind, definitions)
    needed = [{"anyOf": [{"required": [key]} for key in (*keys, "arguments")]} for keys in _required(kind)]
    return (
        _closed(arguments | {"arguments": _closed(arguments), "config": _closed(config)})
        | {"description": inspect.getdoc(kind), "type": "object" if needed else ["object", "null"]}
        | ({"allOf": needed} if needed else {})
    )


def _required(kind: type[Expectation]) -> list[list[str]]:
    fields = kind.model_fields.items()
    return [spellings(kind, name) for name, field in fields if field.is_required() and name != "column_name"]


def _properties(model: type[BaseModel], definitions: Schema) -> Schema:
    schema = model.model_json_schema(by_alias=False, ref_template="#/definitions/{model}")
    definitions |= schema.get("$defs", {})
    return {key: _as_typed(value) for name, value in schema["properties"].items() for key in spellings(model, name)}


def _as_typed(schema: Schema) -> Schema:
    """Any value may be a template or null, a list may be its one item, and keywords may be in capitals."""
    choices = [
        {key: value for key, value in choice.items() if key not in ("title", "default", "description")}
        for choice in schema.get("anyOf", [schema])
    ]
    choices += [choice["items"] for choice in choices if "items" in choice]
    choices += [{"enum": [word.upper() for word in choice["enum"]]} for choice in choices if "enum" in choice]
    notes = {key: schema[key] for key in ("description", "default") if schema.get(key) is not None}
    return notes | {"anyOf": [*choices, {"type": "null"}, _TEMPLATE]}


def _closed(properties: Schema) -> Schema:
    return {"type": "object", "properties": dict(sorted(properties.items())), "additionalProperties": False}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _list_of(name: str) -> Schema:
    return {"type": ["array", "null"], "items": _ref(name)}
