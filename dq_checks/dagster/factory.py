"""Turns a config into Dagster asset checks."""

import logging
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from hashlib import sha256
from typing import Any

import dagster as dg

from dq_checks.api import instant
from dq_checks.config import Check, ConfigSource, Settings, Suite, load_suite
from dq_checks.dagster import partitions
from dq_checks.dagster.assets import AnyAsset, KnownAsset, known_assets
from dq_checks.dagster.dbt import read_manifests
from dq_checks.dagster.execution import Execution
from dq_checks.dagster.metadata import as_text
from dq_checks.dagster.steps import Step, plan_steps
from dq_checks.dagster.storage import Storage
from dq_checks.engines.duckdb import LOCK_WAIT_SECONDS
from dq_checks.wording import sentence


def build_asset_checks(
    config: ConfigSource,
    assets: Iterable[AnyAsset],
    *,
    storage: str | None = None,
    resources: Mapping[str, Any] | None = None,
    defaults: Mapping[str, Any] | None = None,
    hide_values: bool = False,
    skip_unsupported: bool = False,
    dbt_vars: Mapping[str, Any] | None = None,
    dbt_target: str | None = None,
    block_outside_op_only: bool = False,
    now: datetime | str | None = None,
    lock_wait: float = LOCK_WAIT_SECONDS,
    query_timeout: float | None = None,
    op_tags: Mapping[str, Any] | None = None,
    pool: str | None = None,
    retry_policy: dg.RetryPolicy | None = None,
    automation_condition: dg.AutomationCondition[Any] | None = None,
) -> list[dg.AssetChecksDefinition]:
    """Makes one Dagster asset check of each expectation in a config. No database is opened.

    Args:
        config: A file, a folder, a dict or a `Config`, or a list of those.
        assets: The assets that the config names, and any that lie between them.
        storage: The key of a resource to read through, in place of each asset's IO manager.
        resources: Those of the Definitions, if a check across two engines is to be refused at load.
        defaults: Options for every check that they apply to.
        hide_values: Treat every column as sensitive.
        skip_unsupported: Leave out, and list, unknown tests, unknown macros and tests with a `fail_calc`.
        dbt_vars: Values for `var()`, over those of dbt_project.yml.
        dbt_target: The name of dbt's target, if not the profile's default.
        block_outside_op_only: Accept that a check cannot hold back assets of its own asset's op.
        now: A fixed time for every run, in place of the clock's.
        lock_wait: Seconds to wait for a DuckDB file that another process is writing.
        query_timeout: Seconds after which a query is stopped, and its checks are errors.
        op_tags: Passed on to each step, as are `pool` and `retry_policy`.
        automation_condition: Passed on to each check.

    Raises:
        ConfigError: The config is wrong, names an unknown asset, or asks for blocking that cannot work.
    """
    known = known_assets(assets)
    settings = Settings(defaults, hide_values, skip_unsupported, dbt_vars, dbt_target, manifest=read_manifests(known))
    settings = replace(settings, known_assets=known, list_assets=lambda pattern: known)

    def load(moment: datetime) -> Suite:
        loaded = load_suite(config, replace(settings, now=moment))
        partitions.prepare(loaded, known)
        return loaded

    suite = load(instant(now))
    if suite.not_run:
        logging.getLogger("dq_checks").warning("Not run by dq_checks:\n%s", "\n".join(map(str, suite.not_run)))
    steps = plan_steps(suite.checks, known, block_outside_op_only)
    retries = retry_policy.max_retries if retry_policy else 0
    execution = Execution(Storage(suite, known, storage, lock_wait, query_timeout), load, now, retries)
    execution.storage.refuse_checks_across_engines(resources or {})
    op_settings = {"op_tags": op_tags, "pool": pool, "retry_policy": retry_policy}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", dg.PreviewWarning)  # about partitioned checks, which users did not choose
        return [_definition(step, execution, automation_condition, op_settings) for step in steps]


def _definition(
    step: Step, execution: Execution, condition: dg.AutomationCondition[Any] | None, op_settings: dict[str, Any]
) -> dg.AssetChecksDefinition:
    storage = execution.storage
    specs = [_spec(check, storage.assets, condition) for check in step.checks]
    own_resources = storage.own_resources(step.reads)

    def evaluate(context: dg.AssetCheckExecutionContext) -> Iterator[Any]:
        yield from execution.events(context, {spec.key: check for spec, check in zip(specs, step.checks, strict=True)})

    return dg.multi_asset_check(
        name=_op_name(step),
        specs=specs,
        can_subset=True,
        required_resource_keys={storage.resource_key(key) for key in step.reads} - own_resources.keys(),
        resource_defs=own_resources,
        **op_settings,
    )(evaluate)


def _spec(
    check: Check, assets: Mapping[str, KnownAsset], condition: dg.AutomationCondition[Any] | None
) -> dg.AssetCheckSpec:
    return dg.AssetCheckSpec(
        check.name,
        asset=assets[check.asset].spec.key,
        description=check.options.description or as_text(sentence(check.expected)),
        blocking=check.options.blocks,
        additional_deps=[assets[other].spec.key for other in check.others],
        metadata={"tags": check.options.tags} if check.options.tags else None,
        automation_condition=condition,
        partitions_def=assets[check.asset].spec.partitions_def,
    )


def _op_name(step: Step) -> str:
    """The digest keeps apart the ops of two configs for one asset, which cannot share a check name."""
    first = step.checks[0]
    digest = sha256(f"{first.asset}:{first.name}".encode()).hexdigest()[:4]
    return f"{re.sub(r'[^A-Za-z0-9_]', '_', first.asset)}_{step.role}_{digest}"
