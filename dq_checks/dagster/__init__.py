"""Checks as Dagster definitions. Only this package imports dagster."""

from dq_checks.dagster.component import ChecksComponent
from dq_checks.dagster.factory import build_asset_checks
from dq_checks.dagster.gates import require_upstream_checks, upstream_checks_passed
from dq_checks.dagster.monitoring import Alert, build_alert_sensor, build_checks_job, build_checks_schedule
from dq_checks.dagster.quarantine import build_quarantine_assets
from dq_checks.dagster.resources import PostgresResource

__all__ = [
    "Alert",
    "ChecksComponent",
    "PostgresResource",
    "build_alert_sensor",
    "build_asset_checks",
    "build_checks_job",
    "build_checks_schedule",
    "build_quarantine_assets",
    "require_upstream_checks",
    "upstream_checks_passed",
]
