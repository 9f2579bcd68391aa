"""Finds the documents of a config that is given as files, folders or Python values."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from pydantic import BaseModel

from dq_checks.config.keys import is_about_checks
from dq_checks.config.node import Node
from dq_checks.config.yaml_file import MAX_DEPTH, MAX_VALUES, TOO_DEEP, TOO_MANY, read_documents
from dq_checks.errors import ConfigError, Problem, UsageError
from dq_checks.wording import suggestion

PROJECT_FILE = "dbt_project.yml"
_NOT_THE_PROJECTS_OWN = ("dbt_packages", "dbt_internal_packages", "dbt_modules", "target", "logs", "venv")

OneConfig: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | BaseModel
ConfigSource: TypeAlias = OneConfig | Sequence[OneConfig]


def project_root(folder: Path) -> Path | None:
    """The dbt project that a folder is in."""
    return next((above for above in (folder, *folder.parents) if (above / PROJECT_FILE).is_file()), None)


def documents(config: ConfigSource, problems: list[Problem]) -> Iterator[tuple[Node, bool]]:
    """Each document, and whether it must be a config: it was asked for by name, or has checks in it."""
    seen: set[str] = set()
    for source in config if isinstance(config, list | tuple) else [config]:
        if isinstance(source, BaseModel):
            source = source.model_dump(exclude_unset=True, by_alias=True)
        if isinstance(source, Mapping):
            _refuse_past_limits(source)
            yield Node(source, "config", None, problems), True
        elif isinstance(source, str | os.PathLike):
            for file in _files(Path(source), problems):
                if (real := os.path.realpath(file)) not in seen:  # Path.resolve raises on a link to itself
                    seen.add(real)
                    for node in file_documents(file, problems):
                        yield node, file == Path(source) or is_about_checks(node)
        else:
            raise UsageError(f"a config is a path, a dict or a pydantic model, not {type(source).__name__}")


def _refuse_past_limits(config: Mapping[str, Any]) -> None:
    """Python values have the limits of a file, which also stops one that holds itself."""
    waiting: list[tuple[Any, int]] = [(config, 0)]
    values = 0
    while waiting:
        value, depth = waiting.pop()
        values += len(value)
        if depth >= MAX_DEPTH or values > MAX_VALUES:
            raise ConfigError([Problem("config", None, TOO_MANY if values > MAX_VALUES else TOO_DEEP)])
        items = value.values() if isinstance(value, Mapping) else value
        waiting += [(item, depth + 1) for item in items if isinstance(item, dict | list | tuple)]


def file_documents(file: Path, problems: list[Problem]) -> list[Node]:
    try:
        values = [value for value in read_documents(file) if value is not None]
    except ConfigError as error:
        problems += error.problems
        return []
    return [Node(value, str(file), 1, problems) for value in values or [None]]


def _files(path: Path, problems: list[Problem]) -> list[Path]:
    if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a name that is too long
        neighbours = (str(neighbour) for neighbour in path.parent.glob("*"))
        problems.append(Problem(str(path), None, f"no such file or folder{suggestion(str(path), neighbours, 0.8)}"))
        return []
    if path.name == PROJECT_FILE:
        path = path.parent
    if not path.is_dir():
        return [path]
    files: list[Path] = []
    walked: set[Path] = set()

    def refuse(error: OSError) -> None:
        problems.append(Problem(error.filename, None, f"cannot be read: {error.strerror}"))

    for folder, subfolders, names in os.walk(path, onerror=refuse, followlinks=True):
        if Path(folder).resolve() in walked:  # links can lead in circles
            subfolders.clear()
            continue
        walked.add(Path(folder).resolve())
        foreign = _NOT_THE_PROJECTS_OWN if PROJECT_FILE in names else ()
        subfolders[:] = sorted(name for name in subfolders if not name.startswith(".") and name not in foreign)
        files += [Path(folder, name) for name in names if _is_yaml(name)]
    return sorted(files)


def _is_yaml(name: str) -> bool:
    return name.lower().endswith((".yml", ".yaml")) and not name.startswith(".") and name != PROJECT_FILE
