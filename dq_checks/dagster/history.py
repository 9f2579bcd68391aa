"""History from Dagster's event log, in a number of reads that does not depend on its length."""

from collections.abc import Iterable, Sequence
from datetime import datetime

import dagster as dg

from dq_checks.dagster import private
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
            found = private.latest_results(instance, key, MOST_POINTS, None)
        elif self._partitions[0].window:
            found = private.results_in(instance, key, keys_before(definition, self._partitions, MOST_POINTS))
        else:
            found = [e for one in self._partitions for e in private.latest_results(instance, key, MOST_POINTS, one.key)]
        stored = (evaluation.metadata[HISTORY].value for evaluation in found if HISTORY in evaluation.metadata)
        return filter(None, map(Point.read, stored))

    def identity(self, partition: Partition | None) -> tuple[str, str]:
        """Data that Dagster never materializes can be told apart only by the run that checks it."""
        wanted = dg.AssetRecordsFilter(self._spec.key, asset_partitions=[partition.key] if partition else None)
        latest = self._context.instance.fetch_materializations(wanted, limit=1).records
        run = self._context.run.root_run_id or self._context.run.run_id
        return (str(latest[0].storage_id) if latest else run), run
