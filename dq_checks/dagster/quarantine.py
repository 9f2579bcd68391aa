"""The two assets that a table with quarantine rules is split into."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from fractions import Fraction
from functools import cached_property
from typing import Any

import dagster as dg

from dq_checks.api import instant
from dq_checks.config import Check, ConfigSource, Settings, load_suite
from dq_checks.dagster import event_log, partitions, private
from dq_checks.dagster.assets import AnyAsset, known_assets
from dq_checks.dagster.dbt import read_manifests
from dq_checks.dagster.execution import reported
from dq_checks.dagster.gates import fail_if_held
from dq_checks.dagster.storage import Storage
from dq_checks.engines import Location
from dq_checks.engines.duckdb import LOCK_WAIT_SECONDS
from dq_checks.errors import DataError, DqChecksError, UsageError
from dq_checks.options import Options
from dq_checks.partitions import Partition
from dq_checks.quarantine.sorting import sorting
from dq_checks.quarantine.split import Split
from dq_checks.results import Result
from dq_checks.wording import counted

_LIMIT_CHECK = "rejected_share"
_ROLES = ("valid", "rejected")


def build_quarantine_assets(
    config: ConfigSource,
    assets: Iterable[AnyAsset],
    *,
    storage: str | None = None,
    max_rejected_share: float = 1.0,
    lock_wait: float = LOCK_WAIT_SECONDS,
    now: datetime | str | None = None,
    op_tags: Mapping[str, Any] | None = None,
    pool: str | None = None,
    retry_policy: dg.RetryPolicy | None = None,
    automation_condition: dg.AutomationCondition[Any] | None = None,
    **loading: Any,
) -> list[dg.AssetsDefinition]:
    """For each asset with `quarantine: true` rules, makes the assets `<key>_valid` and `<key>_rejected`.

    Args:
        config: The config that `build_asset_checks` is given.
        assets: The assets that it names.
        storage: The key of a resource to go through, in place of each asset's IO manager.
        max_rejected_share: Above this, from 0 to 1, a blocking check on the valid rows fails.
        lock_wait: Seconds to wait for a DuckDB file that another process has open.
        now: A fixed time for every run, in place of the clock's.
        op_tags: Passed on to each step, as are `pool` and `retry_policy`.
        automation_condition: Passed on to each asset.
        loading: `defaults`, `hide_values`, `skip_unsupported`, `dbt_vars` or `dbt_target`, as for the checks.
    """
    if not 0 <= max_rejected_share <= 1:
        raise UsageError("max_rejected_share must be from 0 to 1")
    known = known_assets(assets)
    settings = Settings(**loading, manifest=read_manifests(known), list_assets=lambda pattern: known)

    def load(moment: datetime) -> Storage:
        # The config may also have checks on the assets that are made here.
        suite = load_suite(config, replace(settings, now=moment))
        suite.checks = [check for check in suite.checks if check.options.quarantine]
        halves = {f"{check.asset}_{role}" for check in suite.checks for role in _ROLES}
        for check in suite.checks:
            if unknown := ({check.asset} | (set(check.others) - halves)) - known.keys():
                raise UsageError(f"{check.place}: there is no asset '{unknown.pop()}'")
        partitions.prepare(suite, known)
        return Storage(suite, known, storage, lock_wait, None)

    loaded = load(instant(now))
    op_settings = {"op_tags": op_tags, "pool": pool, "retry_policy": retry_policy}
    splits = [
        _Quarantine(key, loaded, load, Fraction(str(max_rejected_share)), now)
        for key in dict.fromkeys(check.asset for check in loaded.suite.checks)
    ]
    # A rule may refer to the valid rows of another asset.
    known |= known_assets(spec for split in splits for spec in split.halves)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", dg.PreviewWarning)
        return [split.definition(automation_condition, op_settings) for split in splits]


class _Quarantine:
    def __init__(
        self,
        source: str,
        storage: Storage,
        load: Callable[[datetime], Storage],
        limit: Fraction,
        now: datetime | str | None,
    ) -> None:
        self._source, self._storage, self._load, self._limit, self._now = source, storage, load, limit, now
        self._spec = storage.assets[source].spec
        *prefix, name = self._spec.key.path
        self._valid, self._rejected = (dg.AssetKey([*prefix, f"{name}_{role}"]) for role in _ROLES)
        if len({check.options.timezone for check in self._rules(storage)}) > 1:
            raise UsageError(f"the quarantine rules of {source} must share one timezone")

    def _rules(self, storage: Storage) -> list[Check]:
        return [check for check in storage.suite.checks if check.asset == self._source]

    @cached_property
    def halves(self) -> list[dg.AssetSpec]:
        storage, source = self._storage, self._storage.assets[self._source]
        configured = storage.suite.assets[self._source]
        inherited = {
            "schema": configured.location(Location("")).schema or source.metadata_value("schema"),
            "partition_expr": configured.partition_expr or source.metadata_value("partition_expr"),
        }
        return [
            dg.AssetSpec(
                key,
                description=f"The rows of {self._source} that {verb} of its quarantine rules.",
                group_name=self._spec.group_name,
                partitions_def=self._spec.partitions_def,
                metadata={name: value for name, value in inherited.items() if value},
            ).with_io_manager_key(private.io_manager_key(source.definition, self._spec))
            for key, verb in ((self._valid, "break none"), (self._rejected, "break some"))
        ]

    def definition(
        self, condition: dg.AutomationCondition[Any] | None, op_settings: dict[str, Any]
    ) -> dg.AssetsDefinition:
        storage, source = self._storage, self._storage.assets[self._source]
        reads = list(dict.fromkeys(key for check in self._rules(storage) for key in (check.asset, *check.others)))
        deps = [storage.assets[name].spec.key for name in reads]
        limit = dg.AssetCheckSpec(
            _LIMIT_CHECK,
            asset=self._valid,
            description=self._expectation,
            blocking=True,
            partitions_def=self._spec.partitions_def,
        )

        def split(context: dg.AssetExecutionContext) -> Iterator[Any]:
            yield from self._events(context)

        own_resources = storage.own_resources(reads)
        return dg.multi_asset(
            name=f"{re.sub(r'[^A-Za-z0-9_]', '_', self._source)}_quarantine",
            specs=[spec.replace_attributes(deps=deps, automation_condition=condition) for spec in self.halves],
            check_specs=[limit],
            required_resource_keys={storage.resource_key(key) for key in reads} - own_resources.keys(),
            resource_defs=own_resources or None,
            backfill_policy=source.op.backfill_policy if source.op else None,
            **op_settings,
        )(split)

    @property
    def _expectation(self) -> str:
        return f"At most {float(self._limit * 100):g}% of the rows are rejected"

    def _events(self, context: dg.AssetExecutionContext) -> Iterator[Any]:
        own = partitions.partitions_of_run(context, self._spec.partitions_def)
        # Or the valid rows would let data past a blocking check.
        fail_if_held(context, {self._spec.key: [one.key for one in own] if self._spec.partitions_def else None})
        counts = self._write(context, [*own] or [None])
        for key, position in ((self._valid, 0), (self._rejected, 1)):
            rows = sum(pair[position] for pair in counts.values())
            yield dg.MaterializeResult(
                asset_key=key, metadata={"rows": rows} if len(counts) == 1 else {"rows_in_run": rows}
            )
        results = [self._judged(partition, *pair) for partition, pair in counts.items()]
        targets = event_log.latest_materializations(context.instance, self._valid, [one.key for one in own])
        yield from reported(context, self._valid, results, {_LIMIT_CHECK: Options()}, targets)

    def _write(
        self, context: dg.AssetExecutionContext, own: list[Partition | None]
    ) -> dict[str | None, tuple[int, int]]:
        now = instant(self._now)
        storage = (
            self._load(now) if any(check.trace.reads_clock for check in self._rules(self._storage)) else self._storage
        )
        rules, is_sensitive = self._rules(storage), True
        try:
            with storage.connect(context, self._source, now) as catalog:
                catalog.engine.use_timezone(rules[0].options.timezone)
                sortings = {
                    partition.key if partition else None: sorting(rules, catalog, partition) for partition in own
                }
                is_sensitive = any(
                    catalog.schema(key).has_sensitive for rule in rules for key in (rule.asset, *rule.others)
                )
                found = catalog.schema(self._source).stored.location
            split = Split(self._source, *(replace(found, table=key.path[-1]) for key in (self._valid, self._rejected)))
            with storage.writer(context, self._source) as writer:
                return {key: split.write(one, writer) for key, one in sortings.items()}
        except DqChecksError as error:
            reason = error.category if isinstance(error, DataError) and is_sensitive else str(error)
            for rule in rules:
                reason = rule.masked(reason) if getattr(error, "quotes_sql", False) else rule.without_secrets(reason)
        raise dg.Failure(f"Cannot split {self._source}: {reason}")

    def _judged(self, partition: str | None, valid: int, rejected: int) -> Result:
        rows = valid + rejected
        holds = rejected <= self._limit * rows
        return Result(
            self._valid.to_user_string(),
            _LIMIT_CHECK,
            "pass" if holds else "fail",
            f"{rejected:,} of {counted(rows, 'row')} rejected, {'within' if holds else 'more than'} the limit",
            self._expectation,
            failures=int(not holds),
            observed=rejected / rows if rows else None,
            rows_evaluated=rows,
            rows_failed=rejected,
            partition=partition,
        )
