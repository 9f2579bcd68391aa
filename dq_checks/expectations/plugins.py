"""Loads the Python that defines users' own kinds."""

import os
import sys
import traceback
from collections.abc import Iterable
from functools import cache
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path

from dq_checks.errors import ConfigError, Problem

ENTRY_POINT_GROUP = "dq_checks.kinds"


def load_plugins(files: Iterable[str | os.PathLike[str]]) -> None:
    for file in map(Path, files):
        loader = SourceFileLoader(f"dq_checks_plugin_{file.stem}", str(file))
        spec = spec_from_loader(loader.name, loader)
        assert spec
        sys.modules[loader.name] = module_from_spec(spec)
        try:
            loader.exec_module(sys.modules[loader.name])
        except Exception as error:
            lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)]
            line = lines[-1] if lines else getattr(error, "lineno", None)
            raise ConfigError(
                [Problem(str(file), line, f"cannot be loaded: {type(error).__name__}: {error}")]
            ) from None


@cache
def load_entry_points() -> None:
    """Searching the installed packages takes a while, so it waits until a name is unknown."""
    from importlib.metadata import entry_points

    for entry_point in entry_points(group=ENTRY_POINT_GROUP):
        try:
            entry_point.load()
        except Exception as error:
            raise ConfigError(
                [Problem(entry_point.value, None, f"cannot be loaded: {type(error).__name__}: {error}")]
            ) from None
