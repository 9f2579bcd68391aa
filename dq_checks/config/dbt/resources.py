"""The models, seeds, snapshots and sources of a dbt file, each with its asset key and its table."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dq_checks.binding import unquoted
from dq_checks.config.dbt.manifest import Placed, Reference
from dq_checks.config.dbt.project import Project, layered
from dq_checks.config.keys import CHECK_LISTS, refuse_slips
from dq_checks.config.node import Entries, Node
from dq_checks.config.templates import UNKNOWN, TemplateError, Trace, UnsupportedError
from dq_checks.engines import Location

SECTIONS = ("models", "seeds", "snapshots", "sources")
_PLACING = ("alias", "schema", "target_schema")
_FRESHNESS = ("freshness", "loaded_at_field", "loaded_at_query")


@dataclass
class Resource:
    references: list[Reference]
    node: Node
    entries: Entries
    """As they would be written for an asset."""
    config: Entries
    project: Project
    section: str = "models"

    def setting(self, name: str) -> str | None:
        node = self.config.get(name)
        try:
            value = self.project.renderer.node(node, Trace()).value if node else None
        except (TemplateError, UnsupportedError) as error:
            self.config[name].refuse(str(error))
            return None
        if isinstance(value, list | tuple | Mapping):
            self.config[name].refuse(f"'{name}' must be a single value")
            return None
        return None if value is None or value is UNKNOWN else str(value)

    @property
    def is_enabled(self) -> bool:
        return str(self.setting("enabled")).lower() not in ("false", "no", "off")

    @property
    def is_ephemeral(self) -> bool:
        return self.setting("materialized") == "ephemeral"

    @property
    def placed(self) -> Placed:
        """By dagster-dbt's default naming, and where dbt builds it."""
        name, source, version = self.references[0]
        schema = self.setting("schema")
        if source:
            parts = self.setting("identifier") or name, schema or source, self.setting("database")
            table, *rest = (part and unquoted(part) for part in parts)
            return Placed(self._key([source, name]), Location(table or name, *rest))
        node = {"name": name, "version": version, "resource_type": self.section[:-1], "package_name": self.project.name}
        alias = self.project.macros.generated("alias", self.setting("alias"), node) or self.setting("alias")
        table = alias or (f"{name}_v{version}".replace(".", "_") if version else name)
        location = Location(table, self.setting("target_schema") or self.project.schema_for(schema, node))
        is_guess = any(self.config[key].value is UNKNOWN for key in self.config.keys() & _PLACING)
        return Placed(self._key([table] if version else [schema, name] if schema else [name]), location, is_guess)

    def name_of_test(self, test: str, arguments: Mapping[str, Any]) -> str:
        """As dbt makes it up, which is how dbt_project.yml addresses one test."""
        name, source, version = self.references[0]
        owner = f"{source}_{name}" if source else f"{name}_v{version}" if version else name
        values = (value.values() if isinstance(value, Mapping) else value for _, value in sorted(arguments.items()))
        parts = (
            part for value in values for part in ([value] if isinstance(value, str | int | float | None) else value)
        )
        cleaned = "__".join(re.sub(r"[^0-9a-zA-Z_]+", "_", str(part)) for part in parts)
        package, _, kind = test.rpartition(".")
        return "_".join(filter(None, [package, source and "source", kind, f"{owner}_{cleaned}"]))

    def _key(self, default: list[str]) -> str:
        meta = self.config["meta"].value if "meta" in self.config else None
        dagster = meta.get("dagster") if isinstance(meta, Mapping) else None
        parts = (dagster.get("asset_key") if isinstance(dagster, Mapping) else None) or default
        return "/".join(map(str, parts)) if isinstance(parts, list) else str(parts)


def resources_in(section: str, listed: Node, project: Project) -> Iterator[Resource]:
    for node in listed.items(f"'{section}'"):
        entries = node.entries(f"an entry of '{section}'")
        name = _name(node, entries)
        if name and section == "sources":
            yield from _source_tables(name, node, entries, project)
        elif name and "versions" in entries and entries["versions"].value:
            yield from _versions(name, node, entries, project)
        elif name:
            yield _model(Resource([Reference(name)], node, entries, {}, project, section))


def undeclared(reference: Reference, node: Node, project: Project) -> Resource:
    """Something that is referred to and is in no YAML file."""
    is_seed = any(file.suffix == ".csv" for file in project.code_of(reference.name))
    resource = Resource([reference], node, {}, {}, project, "seeds" if is_seed else "models")
    return resource if reference.source else _model(resource)


def _name(node: Node, entries: Entries) -> str | None:
    name = entries["name"].value if "name" in entries else None
    if isinstance(name, str) and name:
        return name
    node.refuse("this entry needs a 'name'")
    return None


def own_config(entries: Entries, *inline: str) -> Entries:
    block = entries["config"].entries("'config'") if "config" in entries else {}
    return layered({key: entries[key] for key in ("meta", "tags", *inline) if key in entries}, block)


def _model(bare: Resource, file_name: str = "", *levels: Entries) -> Resource:
    """With the config of the project, of the YAML and of the code. Of several files, the enabled one counts."""
    project, name = bare.project, bare.references[0].name
    files: Sequence[Path | None] = project.code_of(file_name) or project.code_of(name) or [None]
    levels = levels or (own_config(bare.entries),)
    found = [
        replace(
            bare,
            config=layered(project.inherited([bare.section], file, [name]), *levels, project.config_in(file, name)),
        )
        for file in files
    ]
    return next((resource for resource in found if resource.is_enabled), found[0])


def _source_tables(source: str, node: Node, entries: Entries, project: Project) -> Iterator[Resource]:
    refuse_slips(entries, ("name", "tables", *_FRESHNESS), "a source", strict=False)
    for key in CHECK_LISTS:
        if key in entries:
            entries[key].refuse(f"'{key}' belongs to a table of the source")
    shared = own_config(entries, "schema", "database", *_FRESHNESS)
    for table in entries["tables"].items("'tables'") if "tables" in entries else []:
        own = table.entries("a table")
        if name := _name(table, own):
            levels = [project.inherited(["sources"], Path(node.file), [source, name]), shared]
            levels.append(own_config(own, "identifier", *_FRESHNESS))
            config = layered(*levels) | _freshness(levels)
            if "loaded_at_query" in levels[-1]:
                config.pop("loaded_at_field", None)
            rest = {key: value for key, value in own.items() if key not in _FRESHNESS}
            yield Resource([Reference(name, source)], table, rest, config, project)


def _freshness(levels: list[Entries]) -> Entries:
    """A table's limits add to its source's, and `null` switches them off."""
    merged: Entries = {}
    for node in (level["freshness"] for level in levels if "freshness" in level):
        above = merged["freshness"].value if merged and node.entries("'freshness'") else {}
        own = {key: limit.value for key, limit in node.entries("'freshness'").items() if limit.value or key != "filter"}
        merged = {"freshness": node.holding(above | own)}
    return merged


def _versions(name: str, node: Node, entries: Entries, project: Project) -> Iterator[Resource]:
    versions = [(version, version.entries("a version")) for version in entries["versions"].items("'versions'")]
    numbers = [str(own["v"].value) for _, own in versions if "v" in own]
    newest = max(numbers, key=lambda number: (len(number.partition(".")[0]), number), default=None)
    latest = str(entries["latest_version"].value) if "latest_version" in entries else newest
    for version, own in versions:
        if "v" not in own:
            version.refuse("a version needs 'v'")
            continue
        number = str(own.pop("v").value)
        references = [Reference(name, version=number), *([Reference(name)] if number == latest else [])]
        file_name = str(own["defined_in"].value) if "defined_in" in own else f"{name}_v{number}"
        replaces_tests = any(key in own for key in CHECK_LISTS)
        inherited = {key: value for key, value in entries.items() if not (replaces_tests and key in CHECK_LISTS)}
        columns = {"columns": version.holding(_version_columns(entries, own))}
        bare = Resource(references, version, inherited | own | columns, {}, project)
        yield _model(bare, file_name, own_config(entries), own_config(own))


def _version_columns(model: Entries, version: Entries) -> list[Node]:
    """The model's columns that the version includes, unless it describes them again, and then its own."""
    shared, listed = (
        list(level["columns"].items("'columns'")) if "columns" in level else [] for level in (model, version)
    )
    described = [(column, column.entries("a column")) for column in listed]
    own = [column for column, entries in described if "name" in entries]
    choice: Entries = {}
    for column, entries in described:
        if "name" not in entries and (choice or entries.keys() - {"include", "exclude"}):
            column.refuse("this entry needs a 'name'; only one may have 'include' and 'exclude' instead")
        elif "name" not in entries:
            choice = entries

    def names(key: str) -> set[str]:
        return {str(item.value) for item in choice[key].items(f"'{key}'")} if key in choice else set()

    takes_all = "include" not in choice or str(choice["include"].value).lower() in ("all", "*")
    included = set() if takes_all else names("include")
    left_out = names("exclude") | {str(column.value["name"]) for column in own}

    def is_included(column: Node) -> bool:
        name = str(column.value.get("name")) if isinstance(column.value, Mapping) else None
        return name not in left_out and (takes_all or name in included)

    return [*filter(is_included, shared), *own]
