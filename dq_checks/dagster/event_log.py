"""Reads results and materializations from Dagster's event log, which takes its private API."""

from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg
from dagster._core.definitions.asset_checks.asset_check_evaluation import (
    AssetCheckEvaluationTargetMaterializationData,
)
from dagster._core.event_api import PartitionKeyFilter
from dagster._core.storage.asset_check_execution_record import AssetCheckExecutionRecordStatus as _Status
from dagster._core.storage.event_log.sql_event_log import SqlEventLogStorage

TargetMaterialization = AssetCheckEvaluationTargetMaterializationData

_IDS_PER_QUERY = 500
_OVERLAPPING_RUNS = 30
"""Results are listed in the order in which their runs were made, so the latest is sought among so many."""
_DONE = {_Status.SUCCEEDED, _Status.FAILED}


def latest_materializations(
    instance: dg.DagsterInstance, asset: dg.AssetKey, partitions: Sequence[str]
) -> dict[str | None, TargetMaterialization]:
    """Without partitions, the key is None."""
    records = [] if partitions else list(instance.fetch_materializations(asset, limit=1).records)
    for start in range(0, len(partitions), _IDS_PER_QUERY):
        wanted = set(partitions[start : start + _IDS_PER_QUERY])
        latest = instance.get_latest_storage_id_by_partition(asset, dg.DagsterEventType.ASSET_MATERIALIZATION, wanted)
        chosen = dg.AssetRecordsFilter(asset, storage_ids=list(latest.values()))
        records += instance.fetch_materializations(chosen, limit=len(latest)).records if latest else []
    return {
        record.partition_key if partitions else None: TargetMaterialization(
            storage_id=record.storage_id, run_id=record.run_id, timestamp=record.timestamp
        )
        for record in records
    }


def doubtful_results(
    instance: dg.DagsterInstance, check: dg.AssetCheckKey, partitions: Sequence[str] | None
) -> dict[str | None, tuple[dg.AssetCheckEvaluation | None, bool]]:
    """For each partition that has not plainly passed on its latest data: its last result, and if that is current."""
    latest: dict[str | None, int] = {}
    passed: set[str | None] = set()
    is_observed = _data_version(instance, check.asset_key) is not None
    if partitions is None:
        target = latest_materializations(instance, check.asset_key, []).get(None)
        latest[None] = target.storage_id if target else 0
    elif partitions:
        only = list(partitions) if len(partitions) <= _IDS_PER_QUERY else None
        for info in instance.event_log_storage.get_asset_check_partition_info([check], partition_keys=only):
            latest[info.partition_key] = info.latest_materialization_storage_id or 0
            is_pinned = info.is_current and latest[info.partition_key] and not is_observed
            if is_pinned and info.latest_execution_status is _Status.SUCCEEDED:
                passed.add(info.partition_key)

    def last_result(partition: str | None) -> tuple[dg.AssetCheckEvaluation | None, bool]:
        entries = _entries(instance, check, _OVERLAPPING_RUNS, partition) if partition in latest else []
        if not entries:
            return None, False
        entry = max(reversed(entries), key=_target_of)
        is_current = _target_of(entry) >= latest[partition]
        if is_current and is_observed:
            now, then = (_data_version(instance, check.asset_key, partition, at) for at in (None, entry.timestamp))
            is_current = now == then
        return _evaluation_of(entry), is_current

    wanted: Sequence[str | None] = [None] if partitions is None else partitions
    return {partition: last_result(partition) for partition in wanted if partition not in passed}


def _data_version(
    instance: dg.DagsterInstance, asset: dg.AssetKey, partition: str | None = None, at: float | None = None
) -> str | None:
    """As it was last observed."""
    wanted = dg.AssetRecordsFilter(asset, asset_partitions=[partition] if partition else None, before_timestamp=at)
    observations = (record.asset_observation for record in instance.fetch_observations(wanted, limit=1).records)
    return next((observation.data_version for observation in observations if observation), None)


def latest_results(
    instance: dg.DagsterInstance, check: dg.AssetCheckKey, limit: int, partition: str | None
) -> list[dg.AssetCheckEvaluation]:
    """Oldest first."""
    return list(map(_evaluation_of, _entries(instance, check, limit, partition)))


def results_in(
    instance: dg.DagsterInstance, check: dg.AssetCheckKey, partitions: Sequence[str]
) -> list[dg.AssetCheckEvaluation]:
    """The latest of each partition, however long ago it was stored."""
    if not partitions:
        return []
    infos = instance.event_log_storage.get_asset_check_partition_info([check], partition_keys=partitions)
    done = [info.latest_check_event_storage_id for info in infos if info.latest_execution_status in _DONE]
    wanted = dg.EventRecordsFilter(dg.DagsterEventType.ASSET_CHECK_EVALUATION, storage_ids=done)
    records = _event_records(instance, wanted, len(done)) if done else []
    # A run that is waiting, or that crashed, hides the result before it.
    hidden = (info.partition_key for info in infos if info.latest_execution_status not in _DONE)
    earlier = [result for partition in hidden for result in latest_results(instance, check, 1, partition)]
    return [*earlier, *(_evaluation_of(record.event_log_entry) for record in records)]


def evaluations(
    instance: dg.DagsterInstance, after: int | None, since: float | None, limit: int
) -> Iterator[tuple[int, str, dg.AssetCheckEvaluation]]:
    """Results in the order in which they were stored, each with its position and its run."""
    wanted = dg.EventRecordsFilter(
        dg.DagsterEventType.ASSET_CHECK_EVALUATION, after_cursor=after, after_timestamp=since
    )
    for record in _event_records(instance, wanted, limit):
        yield record.storage_id, record.run_id, _evaluation_of(record.event_log_entry)


def _entries(
    instance: dg.DagsterInstance, check: dg.AssetCheckKey, limit: int, partition: str | None
) -> list[dg.EventLogEntry]:
    only = None if partition is None else PartitionKeyFilter(key=partition)
    storage = instance.event_log_storage
    records = storage.get_asset_check_execution_history(check, limit, status=_DONE, partition_filter=only)
    return sorted((record.event for record in records if record.event), key=lambda entry: entry.timestamp)


def _event_records(
    instance: dg.DagsterInstance, wanted: dg.EventRecordsFilter, limit: int
) -> Sequence[dg.EventLogRecord]:
    storage = instance.event_log_storage
    if isinstance(storage, SqlEventLogStorage):
        # SQLite would search each run's own file, where positions start anew; its index has them all.
        return SqlEventLogStorage._get_event_records(storage, wanted, limit=limit, ascending=True)
    return storage.get_event_records(wanted, limit=limit, ascending=True)


def _evaluation_of(entry: Any) -> dg.AssetCheckEvaluation:
    evaluation: dg.AssetCheckEvaluation = entry.dagster_event.event_specific_data
    return evaluation


def _target_of(entry: dg.EventLogEntry) -> int:
    target = _evaluation_of(entry).target_materialization_data
    return target.storage_id if target else 0
