"""From YAML to a suite of typed checks, with file and line kept for errors."""

from dq_checks.config.loader import load_suite
from dq_checks.config.models import AssetConfig, ColumnConfig, Config
from dq_checks.config.settings import Settings
from dq_checks.config.sources import ConfigSource
from dq_checks.config.suite import Asset, Check, Suite

__all__ = ["Asset", "AssetConfig", "Check", "ColumnConfig", "Config", "ConfigSource", "Settings", "Suite", "load_suite"]
