"""Walks the documents of a config and makes one suite of them."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from dq_checks.config.checks import assets_named, read_check, read_defaults, sql_texts
from dq_checks.config.keys import CHECK_LISTS, refuse_slips
from dq_checks.config.models import AssetConfig, ColumnConfig
from dq_checks.config.naming import name_checks
from dq_checks.config.node import Entries, Node
from dq_checks.config.sources import ConfigSource, documents
from dq_checks.config.suite import Asset, Check, Suite
from dq_checks.engines import Location
from dq_checks.errors import ConfigError, Problem
from dq_checks.options import AssetName
from dq_checks.sensitivity import Sensitivity
from dq_checks.wording import suggestion

_SECTIONS = ("assets", "models")
_ASSET_SETTINGS = ("name", "table", "schema", "storage", "key")
_NAME_PART = re.compile(r'"((?:[^"]|"")+)"|([^.]+)')


def load_suite(
    config: ConfigSource,
    *,
    known_assets: Collection[str] | None = None,
    defaults: Mapping[str, Any] | None = None,
    hide_values: bool = False,
) -> Suite:
    """Raises ConfigError with every problem. Given `known_assets`, any other asset is one."""
    loader = _Loader(known_assets, hide_values)
    outer_defaults = read_defaults(Node(defaults, "defaults", None, loader.problems))
    for document, is_named in documents(config, loader.problems):
        loader.read_document(document, is_named, outer_defaults)
    return loader.finish(str(config) if not isinstance(config, list | tuple | Mapping) else "config")


class _Loader:
    def __init__(self, known_assets: Collection[str] | None, hide_values: bool) -> None:
        self.known_assets = known_assets
        self.problems: list[Problem] = []
        self.suite = Suite({}, [], {}, hide_values)

    def read_document(self, document: Node, is_named: bool, defaults: Entries) -> None:
        if not isinstance(document.value, Mapping) and not is_named:
            return
        before = len(self.problems)
        entries = document.entries("a config")
        if not any(section in entries for section in _SECTIONS) and not is_named:
            refuse_slips({k: v for k, v in entries.items() if isinstance(v.value, list)}, _SECTIONS, "a config", False)
            return
        refuse_slips(entries, (*_SECTIONS, "defaults"), "a config", strict="assets" in entries)
        if not any(section in entries for section in _SECTIONS) and len(self.problems) == before:
            document.refuse("holds no checks: a config starts with 'assets:' or, as in dbt, 'models:'")
        defaults = defaults | read_defaults(entries.get("defaults"))
        for section in entries:
            if section in _SECTIONS:
                for node in entries[section].items(f"'{section}'"):
                    self._read_asset(node, defaults, strict=section == "assets")

    def _read_asset(self, node: Node, defaults: Entries, strict: bool) -> None:
        entries = node.entries("an asset")
        refuse_slips(entries, (*_ASSET_SETTINGS, *CHECK_LISTS, "defaults", "columns"), "an asset", strict)
        settings = node.parse(AssetConfig, {key: entries[key] for key in _ASSET_SETTINGS if key in entries}, "an asset")
        asset = self._asset(settings.name, entries["name"]) if settings else Asset("", node.place)
        if settings:
            _apply_settings(asset, settings, entries)
        defaults = defaults | read_defaults(entries.get("defaults"))
        for key, child in entries.items():
            if key in CHECK_LISTS:
                self._read_checks(child, key, asset, None, defaults)
            elif key == "columns":
                for column in child.items("'columns'"):
                    self._read_column(column, asset, defaults, strict)

    def _read_column(self, node: Node, asset: Asset, defaults: Entries, strict: bool) -> None:
        entries = node.entries("a column")
        refuse_slips(entries, ("name", "sensitive", *CHECK_LISTS), "a column", strict)
        settings = {key: entries[key] for key in ("name", "sensitive") if key in entries}
        column = node.parse(ColumnConfig, _sensitive_in_meta(entries) | settings, "a column")
        if column is None:
            return
        if column.sensitive is not None:
            name = column.name.strip('"`').casefold()
            asset.sensitive[name] = column.sensitive or asset.sensitive.get(name, False)
        for key in entries:
            if key in CHECK_LISTS:
                self._read_checks(entries[key], key, asset, entries["name"], defaults)

    def _read_checks(self, checks: Node, key: str, asset: Asset, column: Node | None, defaults: Entries) -> None:
        for node in checks.items(f"'{key}'"):
            if read := read_check(node, column, defaults):
                expectation, options = read
                named = assets_named(expectation, options, node) if options.enabled else []
                keys = dict.fromkeys(self._asset(name, node).key for name in named)
                others = [key for key in keys if key != asset.key]
                self.suite.checks.append(Check(asset.key, expectation, options, node.place, others))

    def _asset(self, name: str, node: Node) -> Asset:
        key = self.suite.references[name] = AssetName(name).short
        if self.known_assets is not None and key not in self.known_assets:
            near = [known for known in self.known_assets if known.endswith(f"/{key}")]
            node.refuse(f"there is no asset '{key}'{suggestion(key, near or self.known_assets, 0 if near else 0.5)}")
        return self.suite.assets.setdefault(key, Asset(key, node.place))

    def finish(self, config_name: str) -> Suite:
        suite = self.suite
        if not self.problems:
            _spread_sensitivity(suite)
            name_checks(suite, self.problems)
            if not suite.checks:
                self.problems.append(Problem(config_name, None, "holds no checks"))
        if self.problems:
            raise ConfigError(self.problems)
        suite.checks = [check for check in suite.checks if check.options.enabled]
        return suite


def _apply_settings(asset: Asset, settings: AssetConfig, entries: Entries) -> None:
    """An asset may appear in several files, as long as they agree."""
    table = _location(settings.table, entries["table"]) if settings.table else None
    values = {"table": table, "schema": settings.schema_name, "storage": settings.storage}
    for name, value in values.items():
        if value and getattr(asset, name) not in (None, value):
            entries[name].refuse(f"'{name}' of {asset.key} differs from the one set for it elsewhere")
        elif value:
            setattr(asset, name, value)
    asset.key_columns = list(dict.fromkeys([*asset.key_columns, *settings.key]))


def _location(table: str, node: Node) -> Location | None:
    parts = [quoted.replace('""', '"') or bare for quoted, bare in _NAME_PART.findall(table)]
    if not 1 <= len(parts) <= 3:
        node.refuse("'table' must be TABLE, SCHEMA.TABLE or DATABASE.SCHEMA.TABLE")
        return None
    return Location(*reversed(parts))


def _sensitive_in_meta(column: Entries) -> Entries:
    config = column["config"].entries("'config'") if "config" in column else {}
    metas = [block["meta"].entries("'meta'") for block in (column, config) if "meta" in block]
    return {key: node for meta in metas for key, node in meta.items() if key == "sensitive"}


def _spread_sensitivity(suite: Suite) -> None:
    """A key that refers to a sensitive column is sensitive, and so is a check that names one."""
    copies = [
        (check.asset, ours.strip('"`').casefold(), suite.references[other], theirs)
        for check in suite.checks
        if check.options.enabled
        for ours, other, theirs in check.expectation.copied_columns()
    ]
    while found := [
        (asset, ours)
        for asset, ours, other, theirs in copies
        if ours not in suite.assets[asset].sensitive and Sensitivity(suite.assets[other].sensitive).covers_text(theirs)
    ]:
        for asset, ours in found:
            suite.assets[asset].sensitive[ours] = True
    for check in suite.checks:
        texts = [text for _, text in sql_texts(check.expectation, check.options)]
        owners = [suite.sensitivity(asset) for asset in (check.asset, *check.others)]
        check.is_sensitive = any(owner.covers_text(text) for owner in owners for text in texts)
