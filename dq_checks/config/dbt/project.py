"""A dbt project: its vars, its target, its files, and the config that its folders inherit."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from dq_checks.config.dbt.macros import Macros
from dq_checks.config.node import Entries, Node
from dq_checks.config.settings import Settings
from dq_checks.config.sources import PROJECT_FILE, file_documents
from dq_checks.config.templates import UNKNOWN, Renderer, TemplateError, Trace, UnsupportedError
from dq_checks.errors import Problem

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

TEST_SECTIONS = ("tests", "data_tests")
_DEFAULT_PATHS = {"model": "models", "seed": "seeds", "snapshot": "snapshots", "test": "tests", "macro": "macros"}
_SETTINGS_THAT_ARE_MAPPINGS = ("meta", "freshness")
_TARGET_SETTINGS = ("schema", "type", "database", "dbname", "dataset", "threads")


def layered(*levels: Entries) -> Entries:
    """Later levels of config win, except that tags add up."""
    config = {key: node for level in levels for key, node in level.items()}
    tags = [level["tags"].value for level in levels if "tags" in level and level["tags"].value not in (None, UNKNOWN)]
    if "tags" in config:
        config["tags"] = config["tags"].holding(
            [tag for own in tags for tag in (own if isinstance(own, list) else [own])]
        )
    return config


def _is_setting(key: str, node: Node) -> bool:
    """Anything else is a folder or a name."""
    is_value = key in _SETTINGS_THAT_ARE_MAPPINGS or not isinstance(node.value, Mapping)
    return key.startswith("+") or (is_value and bool(node.value))


class Project:
    """Without a `root` it stands for the absence of a project, and has only what the caller gave."""

    def __init__(self, root: Path | None, settings: Settings, problems: list[Problem]) -> None:
        self.root = root
        self._settings = settings
        self._problems = problems
        self._entries: Entries = {}
        variables: dict[str, Any] = {}
        if root and (documents := file_documents(root / PROJECT_FILE, problems)):
            self._entries = documents[0].entries(PROJECT_FILE)
            variables = self._variables(root)
        self.renderer = Renderer({**variables, **(settings.dbt_vars or {})}, self._target, settings.now)

    @property
    def name(self) -> str:
        return str(self._entries["name"].value) if "name" in self._entries else ""

    def _variables(self, root: Path) -> dict[str, Any]:
        """Read with YAML's own types, as templates do arithmetic on them."""
        if "vars" not in self._entries or not self._entries["vars"].entries("'vars'"):
            return {}
        try:
            variables = yaml.load((root / PROJECT_FILE).read_bytes(), yaml.CSafeLoader)["vars"]
        except Exception as error:  # a misplaced tag, such as !!set or !!bool, can raise nearly anything
            self._entries["vars"].refuse(f"cannot read the vars: {error}")
            return {}
        if not isinstance(variables, Mapping):
            self._entries["vars"].refuse("'vars' must be a mapping of keys to values")
            return {}
        scoped = variables.get(self.name)
        return {**variables, **(scoped if isinstance(scoped, Mapping) else {})}

    def folders(self, kind: str) -> list[Path]:
        listed = self._entries.get(f"{kind}-paths")
        names = [node.value for node in listed.items(f"'{kind}-paths'")] if listed else [_DEFAULT_PATHS[kind]]
        return [self.root / str(name) for name in names if "\0" not in str(name)] if self.root else []

    def files(self, kinds: Sequence[str], suffixes: Sequence[str]) -> Iterator[Path]:
        found = (file for kind in kinds for folder in self.folders(kind) for file in sorted(folder.rglob("*")))
        return (file for file in found if file.suffix.lower() in suffixes and file.is_file() and not self.ignores(file))

    def ignores(self, file: Path) -> bool:
        return bool(self._ignored and self._ignored.match_file(os.path.relpath(file, self.root)))

    @cached_property
    def _ignored(self) -> "GitIgnoreSpec | None":
        if not self.root or not (file := self.root / ".dbtignore").is_file():
            return None
        from pathspec import GitIgnoreSpec  # few configs need it, and every command would import it

        try:
            return GitIgnoreSpec.from_lines(file.read_text("utf-8-sig", "replace").splitlines())
        except ValueError as error:
            self._problems.append(Problem(str(file), None, str(error)))
            return None

    def inherited(self, sections: Sequence[str], file: Path | None, names: Sequence[str] = ()) -> Entries:
        """The config that dbt_project.yml sets for something in a file. Deeper levels win."""
        levels = []
        for section in sections:
            level = self._entries.get(section)
            for step in [self.name, *self._folders_above(file), *names, None]:
                entries = level.entries(f"'{section}'") if level else {}
                levels.append(
                    {key.removeprefix("+").strip(): node for key, node in entries.items() if _is_setting(key, node)}
                )
                level = entries.get(step or "")
        return layered(*levels)

    @cached_property
    def names_in_test_config(self) -> frozenset[str]:
        """The folders and the tests that have config of their own."""
        waiting, names = [self._entries[key].value for key in TEST_SECTIONS if key in self._entries], set()
        while waiting:
            if isinstance(level := waiting.pop(), Mapping):
                names |= set(level)
                waiting += level.values()
        return frozenset(names)

    def _folders_above(self, file: Path | None) -> Sequence[str]:
        for folder in (folder for kind in ("model", "seed", "snapshot") for folder in self.folders(kind)):
            if file and file.resolve().is_relative_to(folder.resolve()):
                return file.resolve().relative_to(folder.resolve()).parts[:-1]
        return []

    @cached_property
    def _code(self) -> dict[str, list[Path]]:
        from dq_checks.config.dbt.model_code import snapshots_in  # Jinja is slow to import

        found: dict[str, list[Path]] = {}
        for kind in ("model", "seed", "snapshot"):
            for file in self.files([kind], [".sql", ".py", ".csv"]):
                for name in (kind == "snapshot" and snapshots_in(file)) or [file.stem]:
                    found.setdefault(name, []).append(file)
        return found

    def code_of(self, name: str) -> list[Path]:
        """Several files may have one name, if only one of them is enabled."""
        return self._code.get(name, []) if self.root else []

    def config_in(self, file: Path | None, name: str) -> Entries:
        if not file or file.suffix == ".csv":
            return {}
        from dq_checks.config.dbt.model_code import config_in

        config = config_in(file, name, self.renderer)
        return {key: Node(value, str(file), 1, self._problems) for key, value in config.items()}

    @cached_property
    def macros(self) -> Macros:
        return Macros(self.files(["macro", "test"], [".sql"]), self.renderer)

    def packages_with_tests(self) -> list[Path]:
        packages = sorted(self.root.glob(f"dbt_packages/*/{PROJECT_FILE}")) if self.root else []
        return [
            package.parent
            for package in packages
            if any(b"tests:" in file.read_bytes() for file in package.parent.glob("models/**/*.y*ml"))
        ]

    def singular_tests(self) -> list[Path]:
        return [file for file in self.files(["test"], [".sql"]) if not {"generic", "fixtures"} & set(file.parts[-3:])]

    def schema_for(self, custom: str | None, node: Mapping[str, Any]) -> str | None:
        """A macro that cannot be run here nearly always replaces dbt's rule to use a custom schema as it is."""
        default = self._settings.schema or self._profile_schema()
        if not custom or not self.root or "schema" in self.macros.naming:
            return self.macros.generated("schema", custom, node) or custom or default
        return f"{default or 'main'}_{custom}"

    def _profile_schema(self) -> str | None:
        try:
            return str(self._target("schema"))
        except TemplateError:
            return None

    def _target(self, setting: str) -> Any:
        name = self._settings.dbt_target or os.environ.get("DBT_TARGET")
        name = name or self._rendered(self._profile.get("target"))
        outputs = self._profile["outputs"].entries("'outputs'") if "outputs" in self._profile else {}
        output = outputs[name].entries("a target") if name in outputs else {}
        # Credentials are in the profile too, and must stay there.
        value = self._rendered(output.get(setting)) if setting in _TARGET_SETTINGS else None
        if setting == "name":
            value = name
        elif setting == "schema":
            value = self._settings.schema or value or ("main" if output else None)
        elif setting == "database" and not value and "path" in output:
            value = Path(str(self._rendered(output["path"]))).stem
        if value is None:
            raise TemplateError(f"target.{setting} is unknown: put a profiles.yml in the project, or pass --target")
        return value

    def _rendered(self, node: Node | None) -> str | None:
        try:
            value = replace(self.renderer, target=lambda _: None).node(node, Trace()).value if node else None
        except UnsupportedError as error:
            raise TemplateError(f"profiles.yml: {error}") from None
        return None if value is None else str(value)

    @cached_property
    def _profile(self) -> Entries:
        if not self.root or "profile" not in self._entries:
            return {}
        folders = [os.environ.get("DBT_PROFILES_DIR"), self.root, Path.home() / ".dbt"]
        files = (Path(folder, "profiles.yml") for folder in folders if folder)
        file = next((file for file in files if file.is_file()), None)
        documents = file_documents(file, self._problems) if file else []
        name = self._rendered(self._entries["profile"])
        profile = documents[0].entries("profiles.yml").get(str(name)) if documents else None
        return profile.entries("a profile") if profile else {}
