"""Running checks when nothing materializes, and telling people about failures."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import dagster as dg

from dq_checks.config.suite import matching
from dq_checks.dagster import event_log

_FIRST_LOOK_BACK_SECONDS = 3600
_EVENTS_PER_TICK = 1000


def build_checks_job(
    checks: Iterable[dg.AssetsDefinition], *, name: str = "checks", select: str | Sequence[str] = ()
) -> Any:
    """A job of checks alone, those on external assets included.

    Args:
        checks: What `build_asset_checks` returned.
        name: The job's name.
        select: Only these: `ASSET`, `CHECK`, `ASSET:CHECK` or `tag:TAG`, with `*` as a wildcard.
    """
    specs = [spec for definition in checks for spec in definition.check_specs]
    described = [(spec.asset_key.to_user_string(), spec.name, spec.metadata.get("tags", [])) for spec in specs]
    keys = [specs[position].key for position in matching(described, [select] if isinstance(select, str) else select)]
    return dg.define_asset_job(name, dg.AssetSelection.checks(*keys))


def build_checks_schedule(
    checks: Iterable[dg.AssetsDefinition],
    cron_schedule: str,
    *,
    name: str = "checks",
    select: str | Sequence[str] = (),
    **schedule: Any,
) -> dg.ScheduleDefinition:
    """`build_checks_job` on a schedule. Further arguments, such as `default_status`, go to the schedule."""
    return dg.ScheduleDefinition(
        job=build_checks_job(checks, name=name, select=select), cron_schedule=cron_schedule, **schedule
    )


@dataclass(frozen=True)
class Alert:
    asset: str
    check: str
    partition: str | None
    status: str
    """`warn`, `fail` or `error`."""
    message: str
    """Ready to send, as plain text."""
    run_id: str
    evaluation: dg.AssetCheckEvaluation


def build_alert_sensor(
    notify: Callable[[Alert], object], *, name: str = "check_alerts", **sensor: Any
) -> dg.SensorDefinition:
    """Hands each result that did not pass to `notify`, once. If that raises, the next tick tries the same one again.

    It covers every asset check of the instance, from an hour before its first tick. Further arguments, such as
    `default_status`, go to the sensor.
    """

    @dg.sensor(name=name, **sensor)
    def alerts(context: dg.SensorEvaluationContext) -> dg.SkipReason:
        after = int(context.cursor) if context.cursor else None
        since = None if context.cursor else time.time() - _FIRST_LOOK_BACK_SECONDS
        sent = 0
        for position, run_id, evaluation in event_log.evaluations(context.instance, after, since, _EVENTS_PER_TICK):
            if not evaluation.passed:
                try:
                    notify(_alert(evaluation, run_id))
                except Exception as error:
                    # Dagster would drop the cursor of a failed tick, and the alerts before this one would repeat.
                    context.update_cursor(str(position - 1))
                    context.log.exception("An alert could not be sent")
                    return dg.SkipReason(
                        f"Sent {sent}; the next one raised {type(error).__name__} and will be tried again"
                    )
                sent += 1
            context.update_cursor(str(position))
        return dg.SkipReason(f"Sent {sent}")

    return alerts


def _alert(evaluation: dg.AssetCheckEvaluation, run_id: str) -> Alert:
    stored = {key: str(evaluation.metadata[key].value) for key in ("status", "message") if key in evaluation.metadata}
    status = stored.get("status", "warn" if evaluation.severity is dg.AssetCheckSeverity.WARN else "fail")
    asset = evaluation.asset_key.to_user_string()
    where = f"{asset} [{evaluation.partition}]" if evaluation.partition else asset
    blocks = evaluation.blocking and evaluation.severity is dg.AssetCheckSeverity.ERROR
    effect = " (waived)" if "waived" in evaluation.metadata else " (blocks downstream)" if blocks else ""
    detail = stored.get("message") or evaluation.description or "did not pass"
    message = f"{status.upper()} {evaluation.check_name} on {where}{effect}: {detail}"
    return Alert(asset, evaluation.check_name, evaluation.partition, status, message, run_id, evaluation)
