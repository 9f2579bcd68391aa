"""From Dagster's partitions to the library's."""

from collections.abc import Mapping, Sequence
from itertools import product

import dagster as dg

from dq_checks.config import Check, Suite
from dq_checks.dagster.assets import KnownAsset
from dq_checks.dagster.private import Context, partitions_definitions
from dq_checks.errors import ConfigError
from dq_checks.expectations.values import NotNull
from dq_checks.partitions import Partition, Window

Definition = dg.PartitionsDefinition[str]


def dimensions(definition: Definition) -> dict[str, Definition]:
    if isinstance(definition, dg.MultiPartitionsDefinition):
        return {dimension.name: dimension.partitions_def for dimension in definition.partitions_defs}
    return {"": definition}


def expressions(suite: Suite, key: str, asset: KnownAsset) -> dict[str, str] | None:
    """For each dimension, the SQL that gives a row's partition: the config's, else the IO manager's."""
    written = suite.assets[key].partition_expr or asset.metadata_value("partition_expr")
    if asset.spec.partitions_def is None or not written:
        return None
    by_name = dict(written) if isinstance(written, Mapping) else {"": written}
    names = dimensions(asset.spec.partitions_def)
    return {name: str(by_name[name]) for name in names} if by_name.keys() >= names.keys() else None


def line_up(ours: Definition | None, theirs: Definition | None) -> bool:
    """Whether a partition of one asset means the same in another, which may have started on another day."""

    def meaning(definition: Definition) -> object:
        is_timed = isinstance(definition, dg.TimeWindowPartitionsDefinition)
        return (definition.cron_schedule, definition.timezone) if is_timed else definition  # type: ignore[attr-defined]

    if ours is None or theirs is None:
        return False
    return {n: meaning(d) for n, d in dimensions(ours).items()} == {
        n: meaning(d) for n, d in dimensions(theirs).items()
    }


def prepare(suite: Suite, assets: Mapping[str, KnownAsset]) -> None:
    """Refuses checks that could not find their partition's rows, and gives the others its time zone."""
    problems = []
    for check in suite.checks:
        definition = assets[check.asset].spec.partitions_def
        if definition is None:
            continue
        if zone := next(
            (d.timezone for d in dimensions(definition).values() if isinstance(d, dg.TimeWindowPartitionsDefinition)),
            None,
        ):
            check.options = check.options.with_default_timezone(zone)
        if _looks_for_rows_without_a_partition(check, expressions(suite, check.asset, assets[check.asset]) or {}):
            check.options = check.options.model_copy(update={"scope": check.options.scope or "table"})
        for key in (check.asset, *(check.others if check.expectation.compares_partitions else ())):
            if (
                _needs_rows(check)
                and line_up(definition, assets[key].spec.partitions_def)
                and not expressions(suite, key, assets[key])
            ):
                form = (
                    "COLUMN"
                    if "" in dimensions(definition)
                    else f"{{{', '.join(f'{n}: COLUMN' for n in dimensions(definition))}}}"
                )
                problems.append(
                    suite.assets[key].place.saying(
                        f"{key} is partitioned, but nothing says which rows a partition has. "
                        f"Set 'partition_expr: {form}' on it here or in the asset's metadata, "
                        "or give the checks 'scope: table'"
                    )
                )
    if problems:
        raise ConfigError(problems)


def _looks_for_rows_without_a_partition(check: Check, expressions: Mapping[str, str]) -> bool:
    tested = check.expectation.column_name.casefold() if isinstance(check.expectation, NotNull) else None
    return any(tested == expression.casefold() for expression in expressions.values())


def _needs_rows(check: Check) -> bool:
    return "scope" in check.expectation.options and check.options.scope != "table"


def partitions_of_run(context: Context, definition: Definition | None) -> list[Partition]:
    """A run that names none, as one of checks alone may, gets the latest time window and every other key."""
    if definition is None:
        return []
    with dg.partition_loading_context(dynamic_partitions_store=context.instance):
        ends = context.partition_key_range if context.has_partition_key_range else None
        if context.has_partition_key:
            ends = dg.PartitionKeyRange(context.partition_key, context.partition_key)
        if ends and _has(definition, ends):
            keys = [ends.start] if ends.start == ends.end else definition.get_partition_keys_in_range(ends)
        else:
            own = (_keys_for_others(context, one, ends) for one in dimensions(definition).values())
            keys = ["|".join(parts) for parts in product(*own)]
        return [partition(definition, key) for key in keys]


def _has(definition: Definition, ends: dg.PartitionKeyRange) -> bool:
    return all(map(definition.has_partition_key, ends))


def _keys_for_others(context: Context, dimension: Definition, ends: dg.PartitionKeyRange | None) -> list[str]:
    """For a run whose own partitions, if it has any, are those of other assets."""
    if not isinstance(dimension, dg.TimeWindowPartitionsDefinition):
        return list(dimension.get_partition_keys())
    theirs = next((other for other in partitions_definitions(context) if ends and _has(other, ends)), None)
    first, last = (partition(theirs, key).window for key in ends) if theirs and ends else (None, None)
    if theirs is None and ends:
        raise dg.Failure(f"The run is for '{ends.start}', which is no partition of this asset", allow_retries=False)
    if not first or not last:
        return list(filter(None, [dimension.get_last_partition_key()]))
    start = dimension.time_window_for_partition_key(dimension.get_partition_key_for_timestamp(first.start.timestamp()))
    return list(dimension.get_partition_keys_in_time_window(dg.TimeWindow(start.start, last.end)))


def partition(definition: Definition, key: str) -> Partition:
    is_multiple = isinstance(definition, dg.MultiPartitionsDefinition)
    keys = definition.get_partition_key_from_str(key).keys_by_dimension if is_multiple else {"": key}  # type: ignore[attr-defined]
    return Partition(str(key), {name: _value(own, keys[name]) for name, own in dimensions(definition).items()})


def _value(definition: Definition, key: str) -> Window | str:
    if not isinstance(definition, dg.TimeWindowPartitionsDefinition):
        return key
    window = definition.time_window_for_partition_key(key)
    return Window(key, window.start, window.end)


def keys_before(definition: Definition, partitions: Sequence[Partition], most: int) -> list[str]:
    """The keys of the time windows that lead up to these partitions, each within its other dimensions."""
    name, timed = next(
        (n, d) for n, d in dimensions(definition).items() if isinstance(d, dg.TimeWindowPartitionsDefinition)
    )
    window = timed.time_window_for_partition_key(
        min((one.window for one in partitions if one.window), key=lambda w: w.start).key
    )
    first = window
    for _ in range(most):
        first = timed.get_prev_partition_window(first.start) or first
    keys = timed.get_partition_keys_in_time_window(dg.TimeWindow(first.start, window.start)) if first != window else []
    others = {tuple(None if n == name else str(value) for n, value in one.dimensions.items()) for one in partitions}
    return ["|".join(part or key for part in parts) for parts in others for key in keys]
