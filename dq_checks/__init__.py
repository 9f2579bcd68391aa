"""Data-quality expectations in YAML, run as Dagster asset checks where the data is stored."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dq_checks.api import run_checks
from dq_checks.config import AssetConfig, ColumnConfig, Config
from dq_checks.errors import ConfigError, DatabaseError, DqChecksError, UsageError
from dq_checks.results import Report, Result
from dq_checks.wording import HIDDEN

if TYPE_CHECKING:
    from dq_checks.dagster import build_asset_checks

__all__ = [
    "HIDDEN",
    "AssetConfig",
    "ColumnConfig",
    "Config",
    "ConfigError",
    "DatabaseError",
    "DqChecksError",
    "Report",
    "Result",
    "UsageError",
    "build_asset_checks",
    "run_checks",
]


def __getattr__(name: str) -> Any:
    """Dagster takes seconds to import, so the names that need it are loaded on first use."""
    if name in __all__:
        return getattr(import_module("dq_checks.dagster"), name)
    raise AttributeError(f"module 'dq_checks' has no attribute '{name}'")
