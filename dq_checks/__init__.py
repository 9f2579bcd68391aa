"""Data-quality expectations in YAML, run as Dagster asset checks where the data is stored."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dq_checks.api import run_checks
from dq_checks.config import AssetConfig, ColumnConfig, Config
from dq_checks.errors import ConfigError, DatabaseError, DqChecksError, UsageError
from dq_checks.profiles import Profile, profile
from dq_checks.results import Report, Result
from dq_checks.suggestions import suggest
from dq_checks.wording import HIDDEN

if TYPE_CHECKING:
    from dq_checks.dagster import (
        Alert,
        ChecksComponent,
        PostgresResource,
        build_alert_sensor,
        build_asset_checks,
        build_checks_job,
        build_checks_schedule,
        build_quarantine_assets,
        require_upstream_checks,
        upstream_checks_passed,
    )

__all__ = [
    "HIDDEN",
    "Alert",
    "AssetConfig",
    "ChecksComponent",
    "ColumnConfig",
    "Config",
    "ConfigError",
    "DatabaseError",
    "DqChecksError",
    "PostgresResource",
    "Profile",
    "Report",
    "Result",
    "UsageError",
    "build_alert_sensor",
    "build_asset_checks",
    "build_checks_job",
    "build_checks_schedule",
    "build_quarantine_assets",
    "profile",
    "require_upstream_checks",
    "run_checks",
    "suggest",
    "upstream_checks_passed",
]


def __getattr__(name: str) -> Any:
    """Dagster takes seconds to import, so the names that need it are loaded on first use."""
    if name in __all__:
        return getattr(import_module("dq_checks.dagster"), name)
    raise AttributeError(f"module 'dq_checks' has no attribute '{name}'")


def __dir__() -> list[str]:
    """This is how Dagster finds the component."""
    return sorted({*__all__, *globals()})
