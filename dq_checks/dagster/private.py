"""What needs Dagster's private API, so that an upgrade can break only this module and `event_log`."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import dagster as dg
from dagster._core.definitions.declarative_automation.operators.check_operators import AnyChecksCondition

Context = dg.AssetCheckExecutionContext | dg.AssetExecutionContext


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


def output_of_check(context: Context, check: dg.AssetCheckKey) -> dg.Output[None]:
    """What a plain result also yields. Without it Dagster warns that the check emitted no result."""
    return dg.Output(None, output_name=context.job_def.asset_layer.get_op_output_name(check))


class AnyChecksInUserCode(AnyChecksCondition):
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
    graph = _whole_graph(context)
    return [graph.get_check_spec(key) for key in sorted(graph.get(asset).check_keys)] if graph.has(asset) else []


def ancestors(context: dg.AssetExecutionContext) -> Collection[dg.AssetKey]:
    """With the step's own assets, and with external ones, which a selection would leave out."""
    graph = _whole_graph(context)
    return {key for own in context.selected_asset_keys for key in graph.get_ancestor_asset_keys(own, include_self=True)}


def _whole_graph(context: dg.AssetExecutionContext) -> Any:
    graph = context.job_def.asset_layer.asset_graph
    return getattr(graph, "source_asset_graph", graph)


def parents(context: dg.AssetExecutionContext) -> dict[dg.AssetKey, Sequence[str] | None]:
    """What the step's selected assets read from outside it, each with the partitions that they map to."""
    step, definition = context.get_step_execution_context(), context.assets_def
    selected = context.selected_asset_keys
    edges = {(dep.asset_key, key) for key in selected for dep in definition.get_asset_spec(key).deps}
    needed = {parent for parent, key in edges if parent == key or parent not in selected}

    def partitions(name: str, key: dg.AssetKey) -> Sequence[str] | None:
        if not step.has_asset_partitions_for_input(name):
            return None
        being_made = set(context.partition_keys) if key in selected else set()
        return [partition for partition in context.asset_partition_keys_for_input(name) if partition not in being_made]

    return {key: partitions(name, key) for name, key in definition.node_keys_by_input_name.items() if key in needed}


def partitions_definitions(context: Context) -> list[dg.PartitionsDefinition[str]]:
    """Those of the assets that the run makes."""
    layer = context.job_def.asset_layer
    return [definition for key in layer.selected_asset_keys if (definition := layer.get(key).partitions_def)]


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
