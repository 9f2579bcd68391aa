"""Checks as Dagster definitions. Only this package imports dagster."""

from dq_checks.dagster.factory import build_asset_checks

__all__ = ["build_asset_checks"]
