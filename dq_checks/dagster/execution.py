"""What a step of checks does when it runs."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

import dagster as dg

from dq_checks.api import instant
from dq_checks.config import Check, Suite
from dq_checks.dagster import event_log, private
from dq_checks.dagster.history import EventLogHistory
from dq_checks.dagster.metadata import as_text, metadata
from dq_checks.dagster.partitions import partitions_of_run
from dq_checks.dagster.storage import Storage
from dq_checks.dagster.waivers import WAIVED, waiver
from dq_checks.errors import DatabaseError, DqChecksError
from dq_checks.options import Options
from dq_checks.partitions import Partition
from dq_checks.planner import Planner
from dq_checks.results import Result
from dq_checks.runner import not_evaluated, run

Event = dg.AssetCheckEvaluation | dg.Output[None]


@dataclass(frozen=True)
class Execution:
    storage: Storage
    load: Callable[[datetime], Suite]
    now: datetime | str | None
    retries: int

    def events(self, context: dg.AssetCheckExecutionContext, checks: dict[dg.AssetCheckKey, Check]) -> Iterator[Event]:
        """A result for every selected check, whatever happens: one that is missing would let bad data through."""
        now = instant(self.now)
        selected = self._current(
            [check for key, check in checks.items() if key in context.selected_asset_check_keys], now
        )
        found: list[Event] = []
        for asset in dict.fromkeys(check.asset for check in selected):
            found += self._events_of(context, asset, {c.name: c for c in selected if c.asset == asset}, now)
        # Reporting takes a while, so it starts only when every database is closed again.
        yield from found

    def _current(self, checks: list[Check], now: datetime) -> list[Check]:
        """A template that reads the clock is rendered again, since a code server may have loaded it days ago."""
        if not any(check.trace.reads_clock for check in checks):
            return checks
        current = {(check.asset, check.name): check for check in self.load(now).checks}
        return [current.get((check.asset, check.name), check) for check in checks]

    def _events_of(
        self, context: dg.AssetCheckExecutionContext, asset: str, checks: dict[str, Check], now: datetime
    ) -> Iterator[Event]:
        spec = self.storage.assets[asset].spec
        partitions = partitions_of_run(context, spec.partitions_def)
        # Looked up first, so that a result is never credited to data that was written after it was measured.
        targets = event_log.latest_materializations(context.instance, spec.key, [one.key for one in partitions])
        results = self._results(context, asset, list(checks.values()), partitions, now)
        return reported(context, spec.key, results, {name: check.options for name, check in checks.items()}, targets)

    def _results(
        self,
        context: dg.AssetCheckExecutionContext,
        asset: str,
        checks: list[Check],
        partitions: list[Partition],
        now: datetime,
    ) -> list[Result]:
        history = EventLogHistory(now, context, self.storage.assets[asset].spec, partitions)
        try:
            with self.storage.connect(context, asset, now) as catalog:
                return run(checks, catalog, Planner(catalog.engine), partitions, history)
        except DqChecksError as error:
            if isinstance(error, DatabaseError) and context.op_execution_context.retry_number < self.retries:
                raise
            return [result for check in checks for result in not_evaluated(check, str(error), partitions)]


def reported(
    context: private.Context,
    asset: dg.AssetKey,
    results: list[Result],
    options: Mapping[str, Options],
    targets: Mapping[str | None, event_log.TargetMaterialization],
) -> Iterator[Event]:
    announced: set[str] = set()
    for result in results:
        own, key = options[result.check], dg.AssetCheckKey(asset, result.check)
        waived = None if result.ok else waiver(context.run.tags, key)
        only_warns = waived or result.status == "warn" or own.severity == "warn"
        if result.check not in announced:
            announced.add(result.check)
            yield private.output_of_check(context, key)
        # A plain AssetCheckResult could name neither its partition nor the data that it is about.
        yield dg.AssetCheckEvaluation(
            asset_key=asset,
            check_name=result.check,
            passed=result.status == "pass",
            severity=dg.AssetCheckSeverity.WARN if only_warns else dg.AssetCheckSeverity.ERROR,
            description=as_text(f"Waived: {result.message}" if waived else result.message),
            metadata=metadata(result) | ({WAIVED: dg.MetadataValue.text(waived)} if waived else {}),
            target_materialization_data=targets.get(result.partition),
            blocking=own.blocks,
            partition=result.partition,
        )
