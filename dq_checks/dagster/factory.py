"""Turns a config into Dagster asset checks."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from hashlib import sha256
from typing import Any

import dagster as dg

from dq_checks.api import instant
from dq_checks.config import Check, ConfigSource, Settings, Suite, load_suite
from dq_checks.dagster.assets import AnyAsset, KnownAsset, known_assets
from dq_checks.dagster.dbt import read_manifests
from dq_checks.dagster.metadata import as_text, metadata
from dq_checks.dagster.steps import Step, plan_steps
from dq_checks.dagster.storage import Storage
from dq_checks.errors import DqChecksError
from dq_checks.planner import Planner
from dq_checks.results import Result
from dq_checks.runner import not_evaluated, run
from dq_checks.wording import sentence


def build_asset_checks(
    config: ConfigSource,
    assets: Iterable[AnyAsset],
    *,
    storage: str | None = None,
    defaults: Mapping[str, Any] | None = None,
    hide_values: bool = False,
    skip_unsupported: bool = False,
    dbt_vars: Mapping[str, Any] | None = None,
    dbt_target: str | None = None,
    block_outside_op_only: bool = False,
    now: datetime | str | None = None,
) -> list[dg.AssetChecksDefinition]:
    """Makes one Dagster asset check of each expectation in a config. No database is opened.

    Args:
        config: A file, a folder, a dict or a `Config`, or a list of those.
        assets: The assets that the config names, and any that lie between them.
        storage: The key of a `DuckDBResource` to read through, in place of each asset's IO manager.
        defaults: Options for every check that they apply to.
        hide_values: Treat every column as sensitive.
        skip_unsupported: Leave out, and list, unknown tests, unknown macros and tests with a `fail_calc`.
        dbt_vars: Values for `var()`, over those of dbt_project.yml.
        dbt_target: The name of dbt's target, if not the profile's default.
        block_outside_op_only: Accept that a check cannot hold back assets of its own asset's op.
        now: A fixed time for every run, in place of the clock's.

    Raises:
        ConfigError: The config is wrong, names an unknown asset, or asks for blocking that cannot work.
    """
    known = known_assets(assets)
    settings = Settings(defaults, hide_values, skip_unsupported, dbt_vars, dbt_target, manifest=read_manifests(known))
    settings = replace(settings, known_assets=known, list_assets=lambda pattern: known)

    def load(moment: datetime) -> Suite:
        return load_suite(config, replace(settings, now=moment))

    suite = load(instant(now))
    if suite.not_run:
        logging.getLogger("dq_checks").warning("Not run by dq_checks:\n%s", "\n".join(map(str, suite.not_run)))
    steps = plan_steps(suite.checks, known, block_outside_op_only)
    return [_definition(step, Storage(suite, known, storage), load, now) for step in steps]


def _definition(
    step: Step, storage: Storage, load: Callable[[datetime], Suite], now: datetime | str | None
) -> dg.AssetChecksDefinition:
    specs = [_spec(check, storage.assets) for check in step.checks]
    own_resources = storage.own_resources(step.reads)

    def evaluate(context: dg.AssetCheckExecutionContext) -> Iterator[dg.AssetCheckResult]:
        selected = context.selected_asset_check_keys
        checks = [check for check, spec in zip(step.checks, specs, strict=True) if spec.key in selected]
        moment = instant(now)
        if any(check.trace.reads_clock for check in checks):  # a code server may have loaded them days ago
            current = {(check.asset, check.name): check for check in load(moment).checks}
            checks = [current.get((check.asset, check.name), check) for check in checks]
        # Every database is closed again before the first result is yielded, which can take a while.
        for check, result in _results(context, checks, storage, moment):
            is_warning = result.status == "warn" or check.options.severity == "warn"
            yield dg.AssetCheckResult(
                asset_key=storage.assets[check.asset].spec.key,
                check_name=check.name,
                passed=result.status == "pass",
                severity=dg.AssetCheckSeverity.WARN if is_warning else dg.AssetCheckSeverity.ERROR,
                description=as_text(result.message),
                metadata=metadata(result),
            )

    return dg.multi_asset_check(
        name=_op_name(step),
        specs=specs,
        can_subset=True,
        required_resource_keys={storage.resource_key(key) for key in step.reads} - own_resources.keys(),
        resource_defs=own_resources,
    )(evaluate)


def _results(
    context: dg.AssetCheckExecutionContext, checks: list[Check], storage: Storage, now: datetime
) -> list[tuple[Check, Result]]:
    """A result for every check, whatever happens: one that is missing would let bad data through."""
    results: list[tuple[Check, Result]] = []
    for asset in dict.fromkeys(check.asset for check in checks):
        own = [check for check in checks if check.asset == asset]
        try:
            with storage.connect(context, asset) as connected:
                found = run(storage.suite, own, Planner(connected.engine), connected.locate, now)
        except DqChecksError as error:
            found = [not_evaluated(check, str(error)) for check in own]
        results += zip(own, found, strict=True)
    return results


def _spec(check: Check, assets: Mapping[str, KnownAsset]) -> dg.AssetCheckSpec:
    return dg.AssetCheckSpec(
        check.name,
        asset=assets[check.asset].spec.key,
        description=check.options.description or as_text(sentence(check.expected)),
        blocking=check.options.blocks,
        additional_deps=[assets[other].spec.key for other in check.others],
        metadata={"tags": check.options.tags} if check.options.tags else None,
    )


def _op_name(step: Step) -> str:
    """The digest keeps apart the ops of two configs for one asset, which cannot share a check name."""
    first = step.checks[0]
    digest = sha256(f"{first.asset}:{first.name}".encode()).hexdigest()[:4]
    return f"{re.sub(r'[^A-Za-z0-9_]', '_', first.asset)}_{step.role}_{digest}"
