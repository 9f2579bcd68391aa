"""Walks the documents of a config and makes one suite of them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from dq_checks.config import piperider
from dq_checks.config.assets import Assets, apply_settings
from dq_checks.config.checks import DBT_CONFIG, Written, assets_named, read_check, read_defaults
from dq_checks.config.dbt.freshness import freshness_entry
from dq_checks.config.dbt.index import Index
from dq_checks.config.dbt.manifest import Reference
from dq_checks.config.dbt.project import TEST_SECTIONS, Project
from dq_checks.config.dbt.resources import SECTIONS as DBT_SECTIONS
from dq_checks.config.dbt.resources import Resource, own_config, resources_in
from dq_checks.config.keys import CHECK_LISTS, checks_written, refuse_slips
from dq_checks.config.models import AssetConfig, ColumnConfig
from dq_checks.config.naming import name_checks
from dq_checks.config.node import Entries, Node
from dq_checks.config.reusable import ReusableKind, read_kinds
from dq_checks.config.scope import Scope
from dq_checks.config.settings import Settings
from dq_checks.config.sources import ConfigSource, documents, project_root
from dq_checks.config.spreading import spread_sensitivity
from dq_checks.config.suite import Asset, Suite
from dq_checks.config.templates import TemplateError, UnsupportedError
from dq_checks.errors import ConfigError, Problem
from dq_checks.sensitivity import without_secrets

MAX_CHECKS = 500_000

_TOP_LEVEL = ("assets", *DBT_SECTIONS, "kinds")
_SELECTION = ("name", "pattern", "exclude")
_ASSET_SETTINGS = (*_SELECTION, "table", "schema", "storage", "key", "partition_expr")


def load_suite(config: ConfigSource, settings: Settings | None = None) -> Suite:
    """Raises ConfigError with every problem that there is."""
    return _Loader(settings or Settings()).load(config)


class _Loader:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.problems: list[Problem] = []
        self.suite = Suite({}, [], {}, settings.hide_values)
        self.kinds: dict[str, ReusableKind] = {}
        self.projects: dict[Path | None, Project] = {}

    def load(self, config: ConfigSource) -> Suite:
        """Checks are read last, because they may use kinds and models from any file."""
        suite = self.suite
        declared = [entry for found in documents(config, self.problems) for entry in self._declarations(*found)]
        resources = [entry for entry, _ in declared if isinstance(entry, Resource)]
        self.index = Index(self.settings.manifest, resources)
        self.assets = Assets(suite, self.settings, self.index)
        for entry, scope in declared:
            if isinstance(entry, Resource):
                self._read_resource(entry, scope)
            else:
                self._read_asset(entry, entry.entries("an asset"), scope)
        for project in dict.fromkeys(resource.project for resource in resources):
            suite.not_run += [Problem(str(file), None, "a singular test") for file in project.singular_tests()]
            suite.not_run += [Problem(str(path), None, "a package's tests") for path in project.packages_with_tests()]
        if not self.problems:
            spread_sensitivity(suite)
            name_checks(suite, self.problems)
        if not (self.problems or suite.run_elsewhere or any(check.options.enabled for check in suite.checks)):
            name = config[0] if isinstance(config, list) and len(config) == 1 else config
            self.problems.append(
                Problem(str(name) if isinstance(name, str | Path) else "config", None, "holds no checks")
            )
            self.problems += [replace(item, message=f"not run: {item.message}") for item in suite.not_run]
        if self.problems:
            raise ConfigError(self._without_secrets(self.problems))
        suite.checks = [check for check in suite.checks if check.options.enabled]
        suite.not_run = self._without_secrets(suite.not_run)
        return suite

    def _without_secrets(self, problems: list[Problem]) -> list[Problem]:
        secrets = {secret for project in self.projects.values() for secret in project.renderer.secrets}
        return [replace(item, message=without_secrets(item.message, secrets)) for item in dict.fromkeys(problems)]

    def _declarations(self, document: Node, is_named: bool) -> Iterator[tuple[Node | Resource, Scope]]:
        if not isinstance(document.value, Mapping) and not is_named:
            return
        before = len(self.problems)
        entries = document.entries("a config")
        if "unit_tests" in entries:
            self.suite.not_run.append(entries["unit_tests"].place.saying("unit tests"))
        if not any(key in entries for key in _TOP_LEVEL) and piperider.is_assertion_file(entries):
            listed = list(piperider.as_assets(entries))
            entries = {"assets": document.holding(listed)}
        if not any(key in entries for key in _TOP_LEVEL):
            lists = {key: node for key, node in entries.items() if isinstance(node.value, list)}
            refuse_slips(lists, _TOP_LEVEL, "a config", strict=False)
            if is_named and len(self.problems) == before:
                document.refuse("holds no checks: a config starts with 'assets:' or, as in dbt, 'models:'")
            return
        refuse_slips(entries, (*_TOP_LEVEL, "defaults"), "a config", strict="assets" in entries)
        root = project_root(Path(document.file).resolve().parent) if document.line else None
        if root not in self.projects:
            self.projects[root] = Project(root, self.settings, self.problems)
        project = self.projects[root]
        if not entries.keys() & {"assets", "kinds"} and project.ignores(Path(document.file).resolve()):
            self.suite.not_run.append(Problem(document.file, None, "a file that .dbtignore lists"))
            return
        scope = Scope(project, self.kinds, read_defaults(Node(self.settings.defaults, "defaults", None, self.problems)))
        own_defaults = read_defaults(entries.get("defaults"))
        for key, node in entries.items():
            if key == "kinds":
                read_kinds(node, self.kinds)
            elif key == "assets":
                yield from ((asset, scope.with_defaults(own_defaults)) for asset in node.items("'assets'"))
            elif key in DBT_SECTIONS and (is_named or root or not isinstance(node.value, Mapping)):
                inherited = project.inherited(TEST_SECTIONS, Path(document.file))
                dbt_scope = scope.with_defaults(inherited).with_defaults(own_defaults).with_tags_of(inherited)
                for resource in resources_in(key, node, project):
                    yield resource, replace(dbt_scope, resource=resource).with_tags_of(resource.config)

    def _read_resource(self, resource: Resource, scope: Scope) -> None:
        if not resource.is_enabled:
            return
        if resource.is_ephemeral:
            self.suite.not_run.append(resource.node.place.saying("the tests of an ephemeral model, which has no table"))
            return
        entry = freshness_entry(resource)
        is_read = bool(entry or checks_written(resource.entries))
        asset = self.assets.add(self.index.place(resource), resource.node, is_read)
        if entry:
            if "loaded_at_field" in resource.config:
                # dbt's config for tests does not apply to freshness.
                outer = read_defaults(Node(self.settings.defaults, "defaults", None, self.problems))
                self._read_check(entry, asset, replace(scope, defaults=outer))
            else:
                self.suite.not_run.append(
                    entry.place.saying(f"the freshness of {asset.key}, for want of a loaded_at_field")
                )
        self._read_asset(resource.node, resource.entries, scope, asset)

    def _read_asset(self, node: Node, entries: Entries, scope: Scope, declared: Asset | None = None) -> None:
        refuse_slips(entries, (*_ASSET_SETTINGS, *CHECK_LISTS, "defaults", "columns"), "an asset", not scope.is_dbt)
        settings = node.parse(AssetConfig, {key: entries[key] for key in _ASSET_SETTINGS if key in entries}, "an asset")
        scope = scope.with_defaults(read_defaults(entries.get("defaults")))
        assets = [declared] if declared else self.assets.selected(settings, entries, scope.project) if settings else []
        if len(self.suite.checks) + len(assets) * checks_written(entries) > MAX_CHECKS:
            node.refuse(f"this makes more than the limit of {MAX_CHECKS:,} checks")
            return
        for asset in assets or [Asset("", node.place)]:
            before = len(self.suite.checks)
            if settings:
                apply_settings(asset, settings, entries)
            self._read_checks(entries, asset, scope)
            # dbt files also describe what is no asset, which does no harm while nothing is checked on it.
            if assets and (not scope.is_dbt or any(check.options.enabled for check in self.suite.checks[before:])):
                self.assets.require_known(asset, entries.get("name", node))

    def _read_checks(self, entries: Entries, asset: Asset, scope: Scope) -> None:
        for key, listed in entries.items():
            if key in CHECK_LISTS:
                for node in listed.items(f"'{key}'"):
                    self._read_check(node, asset, scope)
            elif key == "columns" and scope.column is None:
                for node in listed.items("'columns'"):
                    self._read_column(node, asset, scope)
            elif key == "constraints" and listed.value:
                self.suite.not_run.append(listed.place.saying("constraints, which the database enforces"))

    def _read_column(self, node: Node, asset: Asset, scope: Scope) -> None:
        entries = node.entries("a column")
        own_keys = (*_SELECTION, "sensitive", "quote")
        refuse_slips(entries, (*own_keys, *CHECK_LISTS), "a column", strict=not scope.is_dbt)
        settings = _sensitive_in_meta(entries) | {key: entries[key] for key in own_keys if key in entries}
        column = node.parse(ColumnConfig, settings, "a column")
        if column is None:
            return
        scope = scope.with_tags_of(own_config(entries)) if scope.is_dbt else scope
        for name in [column.pattern] if column.pattern else column.name:
            if column.sensitive is not None:
                folded = name.strip('"`').casefold()
                asset.sensitive[folded] = column.sensitive or asset.sensitive.get(folded, False)
            quoted = '"' + name.replace('"', '""') + '"' if column.quote and not name.startswith('"') else name
            pattern = (column.pattern, *column.exclude) if column.pattern else ()
            self._read_checks(entries, asset, replace(scope, column=node.holding(quoted), column_pattern=pattern))

    def _read_check(self, node: Node, asset: Asset, scope: Scope) -> None:
        written = Written.read(node)
        if written is None:
            return
        if scope.is_dbt and self.settings.manifest.runs_already(asset.key, written.name, written.values(scope.column)):
            self.suite.run_elsewhere += 1
            return
        try:
            check = read_check(written, asset.key, _with_config_of_this_test(written, scope))
        except UnsupportedError as error:
            if self.settings.skip_unsupported:
                self.suite.not_run.append(node.place.saying(str(error)))
            else:
                node.refuse(f"{error}{' (--skip-unsupported or skip_unsupported=True leaves it out)' * scope.is_dbt}")
            return
        except TemplateError as error:
            node.refuse(str(error))
            return
        if check is None:
            return
        for name in assets_named(check, node):
            reference = Reference.parse(name)
            resource = self.index.find(reference, node, scope.project) if scope.is_dbt and reference else None
            if resource and not resource.is_enabled:
                return  # as in dbt, a test of something that is disabled is disabled
            if resource and resource.is_ephemeral:
                self.suite.not_run.append(node.place.saying("a test that reads an ephemeral model, which has no table"))
                return
            other = self.assets.named(name, node, scope.project, may_be_table=scope.is_dbt)
            if check.options.enabled:
                self.assets.require_known(other, node)
            if other.key not in (asset.key, *check.others):
                check.others.append(other.key)
        self.suite.checks.append(check)


def _with_config_of_this_test(written: Written, scope: Scope) -> Scope:
    if not scope.resource or not scope.project.names_in_test_config:
        return scope
    values = written.values(scope.column)
    arguments = {key: value for key, value in values.items() if key not in DBT_CONFIG}
    name = str(values.get("name") or scope.resource.name_of_test(written.name, arguments))
    if name not in scope.project.names_in_test_config:
        return scope
    config = scope.project.inherited(TEST_SECTIONS, Path(written.node.file), [name])
    return scope.with_defaults(config).with_tags_of(config)


def _sensitive_in_meta(column: Entries) -> Entries:
    config = column["config"].entries("'config'") if "config" in column else {}
    metas = [block["meta"].entries("'meta'") for block in (column, config) if "meta" in block]
    return {key: node for meta in metas for key, node in meta.items() if key == "sensitive"}
