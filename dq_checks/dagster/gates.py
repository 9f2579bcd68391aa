"""Blocking beyond one run: Dagster itself holds an asset back only in the run in which the check fails."""

from collections.abc import Mapping, Sequence
from typing import Any

import dagster as dg

from dq_checks.dagster import event_log, private
from dq_checks.dagster.waivers import WAIVE_TAG, WAIVED, waiver
from dq_checks.errors import UsageError
from dq_checks.wording import listed


def holds(
    instance: dg.DagsterInstance, check: dg.AssetCheckKey, partitions: Sequence[str] | None
) -> dict[str | None, str]:
    """Why a blocking check holds back each partition that it does. Without partitions, the key is None."""
    reasons: dict[str | None, str] = {}
    for partition, (evaluation, is_current) in event_log.doubtful_results(instance, check, partitions).items():
        if evaluation is None or not is_current:
            reasons[partition] = "has not run on the latest data"
        elif not evaluation.passed and (
            evaluation.severity is dg.AssetCheckSeverity.ERROR or WAIVED in evaluation.metadata
        ):
            reasons[partition] = "has failed"
    return reasons


class _IsClear(dg.AutomationCondition[Any]):
    @property
    def name(self) -> str:
        return "passed_or_warned_on_latest_data"

    def evaluate(self, context: dg.AutomationContext[Any]) -> dg.AutomationResult[Any]:
        return private.without_partitions(context, holds)


def upstream_checks_passed() -> dg.AutomationCondition[Any]:
    """True for a partition whose upstream blocking checks have all passed, or only warned, on the latest data.

    It is Python, so its sensor must have `use_user_code_server=True`. Any other never requests the asset.
    """
    condition = dg.AutomationCondition
    # A check that is about to run in the same run will block within that run.
    is_held: dg.AutomationCondition[Any] = ~(_IsClear() | condition.will_be_requested())
    # Of several partitions upstream, `all_deps_match` would be content with one.
    holds_back = condition.any_deps_match(private.AnyChecksInUserCode(operand=is_held, blocking_only=True))
    return (~holds_back).with_label("upstream checks passed")


def require_upstream_checks(context: dg.AssetExecutionContext) -> None:
    """Call this first in an asset. It fails the step while `upstream_checks_passed` would be false."""
    parents = private.parents(context)
    if parents and not any(private.checks_on(context, key) for key in private.ancestors(context)):
        raise UsageError("nothing upstream has a check in this code location, so there is nothing to require")
    fail_if_held(context, parents)


def fail_if_held(context: dg.AssetExecutionContext, parents: Mapping[dg.AssetKey, Sequence[str] | None]) -> None:
    checks = [spec for parent in parents for spec in private.checks_on(context, parent)]
    lines = []
    for spec in (spec for spec in checks if spec.blocking):
        if waived := waiver(context.run.tags, spec.key):
            context.log.warning(f"{spec.key.to_user_string()} is waived. {waived}")
            continue
        reasons = holds(context.instance, spec.key, parents[spec.asset_key] if spec.partitions_def else None)
        for reason in dict.fromkeys(reasons.values()):
            keys = [key for key in reasons if key and reasons[key] == reason]
            lines.append(f"{spec.key.to_user_string()} {reason}{f' in {listed(keys)}' if keys else ''}")
    if lines:
        advice = f"Fix the data and run the checks again, or name them in the run tag {WAIVE_TAG}."
        raise dg.Failure(f"Held back: {'; '.join(lines)}. {advice}", allow_retries=False)
