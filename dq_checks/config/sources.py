"""Finds the documents of a config that is given as files, folders or Python values."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from pydantic import BaseModel

from dq_checks.config.node import Node
from dq_checks.config.yaml_file import read_documents
from dq_checks.errors import ConfigError, Problem, UsageError
from dq_checks.wording import suggestion

PROJECT_FILE = "dbt_project.yml"
_NOT_THE_PROJECTS_OWN = ("dbt_packages", "dbt_modules", "target", "logs", "venv")

OneConfig: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | BaseModel
ConfigSource: TypeAlias = OneConfig | Sequence[OneConfig]


def project_root(folder: Path) -> Path | None:
    """The dbt project that a folder is in."""
    return next((above for above in (folder, *folder.parents) if (above / PROJECT_FILE).is_file()), None)


def documents(config: ConfigSource, problems: list[Problem]) -> Iterator[tuple[Node, bool]]:
    """Each document, and whether it was asked for by name rather than found in a folder."""
    seen: set[Path] = set()
    for source in config if isinstance(config, list | tuple) else [config]:
        if isinstance(source, BaseModel):
            source = source.model_dump(exclude_unset=True, by_alias=True)
        if isinstance(source, Mapping):
            yield Node(source, "config", None, problems), True
        elif isinstance(source, str | os.PathLike):
            for file in _files(Path(source), problems):
                if file.resolve() not in seen:
                    seen.add(file.resolve())
                    yield from ((node, file == Path(source)) for node in file_documents(file, problems))
        else:
            raise UsageError(f"a config is a path, a dict or a pydantic model, not {type(source).__name__}")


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
    for folder, subfolders, names in os.walk(path, followlinks=True):
        foreign = _NOT_THE_PROJECTS_OWN if PROJECT_FILE in names else ()
        subfolders[:] = [name for name in subfolders if not name.startswith(".") and name not in foreign]
        files += [Path(folder, name) for name in names if _is_yaml(name)]
    return sorted(files)


def _is_yaml(name: str) -> bool:
    return name.lower().endswith((".yml", ".yaml")) and not name.startswith(".") and name != PROJECT_FILE
