"""Everything that needs Dagster's private API, so that an upgrade can break only this module."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import dagster as dg
from dagster._core.definitions.asset_checks.asset_check_evaluation import (
    AssetCheckEvaluationTargetMaterializationData,
)
from dagster._core.definitions.declarative_automation.operators.check_operators import AllChecksCondition
from dagster._core.event_api import PartitionKeyFilter
from dagster._core.storage.asset_check_execution_record import AssetCheckExecutionRecordStatus as _Status
from dagster._core.storage.event_log.sql_event_log import SqlEventLogStorage

TargetMaterialization = AssetCheckEvaluationTargetMaterializationData
Context = dg.AssetCheckExecutionContext | dg.AssetExecutionContext

_IDS_PER_QUERY = 500
_DONE = {_Status.SUCCEEDED, _Status.FAILED}


def io_manager_key(definition: dg.AssetsDefinition | None, spec: dg.AssetSpec) -> str:
    if definition is not None:
        return definition.get_io_manager_key_for_asset_key(spec.key)
    return str(spec.metadata.get("dagster/io_manager_key", "io_manager"))


def returns_a_value(definition: dg.AssetsDefinition, key: dg.AssetKey) -> bool:
    """An asset that is declared to return none gives its IO manager nothing to store."""
    name = definition.get_output_name_for_asset_key(key)
    return not definition.node_def.output_def_named(name).dagster_type.is_nothing


def resource_config(context: Context, key: str) -> Mapping[str, Any]:
    """A resource's config as this run resolved it, with environment variables filled in."""
    config = context.get_step_execution_context().resolved_run_config.resources[key].config
    return config if isinstance(config, Mapping) else {}


def latest_materializations(
    instance: dg.DagsterInstance, asset: dg.AssetKey, partitions: Sequence[str]
) -> dict[str, TargetMaterialization]:
    found: dict[str, TargetMaterialization] = {}
    for start in range(0, len(partitions), _IDS_PER_QUERY):
        wanted = set(partitions[start : start + _IDS_PER_QUERY])
        latest = instance.get_latest_storage_id_by_partition(asset, dg.DagsterEventType.ASSET_MATERIALIZATION, wanted)
        chosen = dg.AssetRecordsFilter(asset, storage_ids=list(latest.values()))
        for record in instance.fetch_materializations(chosen, limit=len(latest)).records if latest else []:
            found[str(record.partition_key)] = TargetMaterialization(
                storage_id=record.storage_id, run_id=record.run_id, timestamp=record.timestamp
            )
    return found


def evaluation_in(
    result: dg.AssetCheckResult, partition: str, blocking: bool, target: TargetMaterialization | None
) -> dg.AssetCheckEvaluation:
    """A plain result cannot name a partition, so a backfill could report only one."""
    assert result.asset_key and result.check_name
    return dg.AssetCheckEvaluation(
        asset_key=result.asset_key,
        check_name=result.check_name,
        passed=result.passed,
        metadata=result.metadata,
        target_materialization_data=target,
        severity=result.severity,
        description=result.description,
        blocking=blocking,
        partition=partition,
    )


def output_of_check(context: Context, check: dg.AssetCheckKey) -> dg.Output[None]:
    """What a plain result also yields. Without it Dagster warns that the check emitted no result."""
    return dg.Output(None, output_name=context.job_def.asset_layer.get_op_output_name(check))


def doubtful_results(
    instance: dg.DagsterInstance, check: dg.AssetCheckKey, partitions: Sequence[str] | None
) -> dict[str | None, tuple[dg.AssetCheckEvaluation | None, bool]]:
    """For each partition that has not plainly passed on its latest data: its last result, and if that is current."""
    storage = instance.event_log_storage
    latest: dict[str | None, int] = {}
    passed: set[str | None] = set()
    if partitions is None:
        records = instance.fetch_materializations(check.asset_key, limit=1).records
        latest[None] = records[0].storage_id if records else 0
    elif partitions:
        only = list(partitions) if len(partitions) <= _IDS_PER_QUERY else None
        infos = storage.get_asset_check_partition_info([check], partition_keys=only)
        passed = {
            info.partition_key
            for info in infos
            if info.is_current and info.latest_execution_status is _Status.SUCCEEDED
        }
        latest = {info.partition_key: info.latest_materialization_storage_id or 0 for info in infos}
    results: dict[str | None, tuple[dg.AssetCheckEvaluation | None, bool]] = {}
    wanted: Sequence[str | None] = [None] if partitions is None else partitions
    for partition in (key for key in wanted if key not in passed):
        only_this = None if partition is None else PartitionKeyFilter(key=partition)
        has_run = partition in latest
        history = (
            storage.get_asset_check_execution_history(check, 1, status=_DONE, partition_filter=only_this)
            if has_run
            else []
        )
        evaluation = _evaluation_of(history[0].event) if history else None
        target = evaluation.target_materialization_data if evaluation else None
        results[partition] = evaluation, (target.storage_id if target else 0) >= latest.get(partition, 0)
    return results


class AllChecksInUserCode(AllChecksCondition):
    """Dagster's own claims to be serializable whatever its operand is, and then the code location cannot load."""

    @property
    def is_serializable(self) -> bool:
        return False


def without_partitions(
    context: dg.AutomationContext[Any],
    held: Callable[[dg.DagsterInstance, dg.AssetCheckKey, Sequence[str] | None], Collection[str | None]],
) -> dg.AutomationResult[Any]:
    """The result of a condition on a check that is true except where it is `held`."""
    view, candidates = context.asset_graph_view, context.candidate_subset
    if candidates.is_empty:
        return dg.AutomationResult(context, candidates)
    if not candidates.is_partitioned:
        return dg.AutomationResult(
            context, context.get_empty_subset() if held(view.instance, context.key, None) else candidates
        )
    keys = candidates.expensively_compute_partition_keys()
    clear = set(keys).difference(held(view.instance, context.key, list(keys)))
    return dg.AutomationResult(context, candidates.compute_intersection_with_partition_keys(clear))


def checks_on(context: dg.AssetExecutionContext, asset: dg.AssetKey) -> list[dg.AssetCheckSpec]:
    """All those of the code location, also if the run selects none of them."""
    graph = context.job_def.asset_layer.asset_graph
    graph = getattr(graph, "source_asset_graph", graph)
    return [graph.get_check_spec(key) for key in sorted(graph.get(asset).check_keys)] if graph.has(asset) else []


def parents(context: dg.AssetExecutionContext) -> dict[dg.AssetKey, Sequence[str] | None]:
    """What the step's selected assets read from outside it, each with the partitions that they map to."""
    step, definition = context.get_step_execution_context(), context.assets_def
    needed = {dep.asset_key for key in context.selected_asset_keys for dep in definition.get_asset_spec(key).deps}
    return {
        key: context.asset_partition_keys_for_input(name) if step.has_asset_partitions_for_input(name) else None
        for name, key in definition.node_keys_by_input_name.items()
        if key in needed and key not in context.selected_asset_keys
    }


def evaluations(
    instance: dg.DagsterInstance, after: int | None, since: float | None, limit: int
) -> Iterator[tuple[int, str, dg.AssetCheckEvaluation]]:
    """Results in the order in which they were stored, each with its position and its run."""
    wanted = dg.EventRecordsFilter(
        dg.DagsterEventType.ASSET_CHECK_EVALUATION, after_cursor=after, after_timestamp=since
    )
    for record in _event_records(instance, wanted, limit):
        yield record.storage_id, record.run_id, _evaluation_of(record.event_log_entry)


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


def other_definitions(context: dg.ComponentLoadContext, without: type) -> Iterator[dg.Definitions]:
    """Those of every part of the project that holds no component of a kind, since these would ask for each other."""

    def holds_one(component: dg.Component) -> bool:
        children = getattr(component, "children", None) or getattr(component, "components", None) or []
        return isinstance(component, without) or any(
            map(holds_one, children.values() if isinstance(children, Mapping) else children)
        )

    def below(path: Path, component: dg.Component) -> Iterator[dg.Definitions]:
        if not holds_one(component):
            yield context.build_defs(path)
        elif isinstance(component, dg.DefsFolderComponent):
            for child_path, child in component.children.items():
                yield from below(child_path, child)

    root = context.defs_module_path
    return below(root, context.component_tree.load_structural_component_at_loc(root))


def latest_results(
    instance: dg.DagsterInstance, check: dg.AssetCheckKey, limit: int, partition: str | None
) -> list[dg.AssetCheckEvaluation]:
    """Oldest first."""
    only = PartitionKeyFilter(key=partition) if partition else None
    records = instance.event_log_storage.get_asset_check_execution_history(
        check, limit, status=_DONE, partition_filter=only
    )
    return [_evaluation_of(record.event) for record in reversed(records)]


def results_in(
    instance: dg.DagsterInstance, check: dg.AssetCheckKey, partitions: Sequence[str]
) -> list[dg.AssetCheckEvaluation]:
    """The latest of each partition, however long ago it was stored."""
    infos = (
        instance.event_log_storage.get_asset_check_partition_info([check], partition_keys=partitions)
        if partitions
        else []
    )
    done = [info.latest_check_event_storage_id for info in infos if info.latest_execution_status in _DONE]
    wanted = dg.EventRecordsFilter(dg.DagsterEventType.ASSET_CHECK_EVALUATION, storage_ids=done)
    return [
        _evaluation_of(record.event_log_entry)
        for record in (_event_records(instance, wanted, len(done)) if done else [])
    ]
