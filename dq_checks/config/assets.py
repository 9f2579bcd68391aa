"""The assets of a config: which there are, and what it says about each."""

import re
from fnmatch import fnmatchcase

from dq_checks.config.dbt.index import Index
from dq_checks.config.dbt.manifest import Placed, Reference
from dq_checks.config.dbt.project import Project
from dq_checks.config.models import AssetConfig, Selection
from dq_checks.config.node import Entries, Node
from dq_checks.config.settings import Settings
from dq_checks.config.suite import Asset, Suite
from dq_checks.engines import Location

_NAME_PART = re.compile(r'"((?:[^"]|"")+)"|([^.]+)')


class Assets:
    def __init__(self, suite: Suite, settings: Settings, index: Index) -> None:
        self._suite = suite
        self._settings = settings
        self._index = index
        self._read: dict[str, Location] = {}

    def selected(self, selection: Selection, entries: Entries, project: Project) -> list[Asset]:
        if not selection.pattern:
            return [self.named(name, entries["name"], project) for name in selection.name]
        if self._settings.list_assets is None:
            return [self.add(Placed(selection.pattern, None), entries["pattern"])]
        keys = [key for key in self._settings.list_assets(selection.pattern) if fnmatchcase(key, selection.pattern)]
        keys = [key for key in keys if not any(fnmatchcase(key, other) for other in selection.exclude)]
        if not keys:
            entries["pattern"].refuse(f"the pattern '{selection.pattern}' matches no asset")
        return [self.add(Placed(key, None), entries["pattern"]) for key in sorted(keys)]

    def named(self, name: str, node: Node, project: Project, may_be_table: bool = False) -> Asset:
        """By its key, by a `ref()` or a `source()` or, as dbt allows, by `SCHEMA.TABLE`."""
        placed = Placed(name, None)
        if reference := Reference.parse(name):
            placed = self._index.resolve(reference, node, project)
        elif may_be_table and "." in name and "/" not in name and (location := _location(name, node)):
            placed = Placed("/".join(location.parts[-2:]), location)
        asset = self.add(placed, node, is_read=True)
        if self._suite.references.setdefault(name, asset.key) != asset.key:
            node.refuse(f"{name} is {asset.key} here and {self._suite.references[name]} elsewhere; load the two apart")
        return asset

    def add(self, placed: Placed, node: Node, is_read: bool = False) -> Asset:
        """dbt may have several tables under one key, which does no harm while checks read only one of them."""
        asset = self._suite.assets.setdefault(placed.key, Asset(placed.key, node.place))
        if placed.location is None:
            return asset
        first_read = self._read.get(placed.key)
        if is_read and first_read and not first_read.may_be(placed.location):
            both = f"{first_read} and {placed.location} both have the key {placed.key}"
            node.refuse(f"{both}; give one its own meta.dagster.asset_key")
        if not asset.built_at or (is_read and not first_read):
            asset.built_at, asset.is_guess = placed.location, placed.is_guess
        if is_read:
            self._read.setdefault(placed.key, placed.location)
        return asset

    def require_known(self, asset: Asset, node: Node) -> None:
        known = self._settings.known_assets
        if known is not None and asset.key not in known:
            near = (key for key in known if key.endswith(f"/{asset.key}") or asset.key.endswith(f"/{key}"))
            hint = node.hint(asset.key, near, 0) or node.hint(asset.key, known, 0.5)
            node.refuse(f"there is no asset '{asset.key}'{hint}")


def apply_settings(asset: Asset, settings: AssetConfig, entries: Entries) -> None:
    """An asset may appear in several files, as long as they agree."""
    table = _location(settings.table, entries["table"]) if settings.table else None
    values = {
        "table": table,
        "schema": settings.schema_name,
        "storage": settings.storage,
        "partition_expr": settings.partition_expr,
    }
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
