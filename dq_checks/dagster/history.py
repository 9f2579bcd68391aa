"""History from Dagster's event log, in a number of reads that does not depend on its length."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

import dagster as dg

from dq_checks.dagster import event_log
from dq_checks.dagster.metadata import HISTORY
from dq_checks.dagster.partitions import keys_before
from dq_checks.history import MOST_POINTS, History, Point
from dq_checks.partitions import Partition


class EventLogHistory(History):
    def __init__(
        self, now: datetime, context: dg.AssetCheckExecutionContext, spec: dg.AssetSpec, partitions: Sequence[Partition]
    ) -> None:
        super().__init__(now)
        self._context = context
        self._spec = spec
        self._partitions = partitions

    def load(self, asset: str, check: str, of_the_table: bool) -> Iterable[Point]:
        instance, key, definition = (
            self._context.instance,
            dg.AssetCheckKey(self._spec.key, check),
            self._spec.partitions_def,
        )
        if of_the_table or not self._partitions or definition is None:
            found = event_log.latest_results(instance, key, MOST_POINTS, None)
        elif self._partitions[0].window:
            found = event_log.results_in(instance, key, keys_before(definition, self._partitions, MOST_POINTS))
        else:
            found = [
                e for one in self._partitions for e in event_log.latest_results(instance, key, MOST_POINTS, one.key)
            ]
        stored = (evaluation.metadata[HISTORY].value for evaluation in found if HISTORY in evaluation.metadata)
        return filter(None, map(Point.read, stored))

    def identity(
        self, partition: Partition | None, state: Any, known: Sequence[Point], of_the_table: bool
    ) -> tuple[str, str]:
        """Data that Dagster never materializes can be told apart only by the run that checks it."""
        keys = [partition.key] if partition else []
        latest = event_log.latest_materializations(self._context.instance, self._spec.key, keys).values()
        run = self._context.run.root_run_id or self._context.run.run_id
        if not latest:
            return run, run
        data = str(next(iter(latest)).storage_id)
        is_of_it = [point.data.partition("/")[0] == data for point in known]
        # A schema, or a view that was made only once, changes without being materialized.
        if known and is_of_it[-1] and (of_the_table or all(is_of_it)):
            return known[-1].data if known[-1].state == state else f"{data}/{run}", run
        return data, run
