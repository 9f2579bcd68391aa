"""Divides checks into steps, and refuses blocking that Dagster could not deliver."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from dq_checks.config import Check
from dq_checks.dagster.assets import KnownAsset
from dq_checks.errors import ConfigError, Problem


@dataclass(eq=False)
class Step:
    role: str
    checks: list[Check]

    @property
    def assets(self) -> list[str]:
        return list(dict.fromkeys(check.asset for check in self.checks))

    @property
    def reads(self) -> list[str]:
        return list(dict.fromkeys(asset for check in self.checks for asset in (check.asset, *check.others)))


def plan_steps(checks: list[Check], assets: Mapping[str, KnownAsset], block_outside_op_only: bool) -> list[Step]:
    """Checks that read other assets get steps of their own, because downstream waits for a whole step."""
    by_role: dict[tuple[str, str], Step] = {}
    for check in checks:
        role = "checks" if not check.others else "cross_checks" if check.options.blocks else "cross_warnings"
        by_role.setdefault((check.asset, role), Step(role, [])).checks.append(check)
    steps = list(by_role.values())
    problems = [] if block_outside_op_only else _blocking_within_an_op(checks, assets)
    while cycle := _find_cycle(steps, assets):
        members = [step for step in steps if step in cycle]
        steps = [step for step in steps if step not in members]
        if all(isinstance(node, Step) for node in cycle):
            steps.append(Step("cross_checks", [check for step in members for check in step.checks]))
        else:
            problems += _waiting_for_downstream(members, cycle, assets)
    if problems:
        raise ConfigError(problems)
    return steps


def _blocking_within_an_op(checks: list[Check], assets: Mapping[str, KnownAsset]) -> list[Problem]:
    child_in_op = {
        parent: key
        for key, asset in assets.items()
        for parent in asset.parents
        if asset.op and parent in assets and assets[parent].op is asset.op
    }
    return [
        check.place.saying(
            f"'{check.name}' cannot hold back {child_in_op[check.asset]}, because one op computes both it and "
            f"{check.asset}. Split the op, give the check 'blocking: false' or 'severity: warn', or pass "
            "block_outside_op_only=True to hold back only the assets outside that op"
        )
        for check in checks
        if check.options.blocks and check.asset in child_in_op
    ]


def _node(key: str, assets: Mapping[str, KnownAsset]) -> Hashable:
    """Dagster can split an op that can be subset; any other runs as a whole."""
    op = assets[key].op
    return id(op) if op and not op.can_subset else key


def _find_cycle(steps: list[Step], assets: Mapping[str, KnownAsset]) -> list[Hashable]:
    """A cycle in the order that Dagster would have to run things in, if there is one that a step is part of."""
    gates: dict[str, list[Step]] = {}
    for step in steps:
        for key in {check.asset for check in step.checks if check.options.blocks}:
            gates.setdefault(key, []).append(step)
    order: TopologicalSorter[Hashable] = TopologicalSorter()
    for key, asset in assets.items():
        for parent in asset.parents if asset.op else []:
            if parent in assets and _node(parent, assets) != _node(key, assets):
                in_other_op = assets[parent].op is not asset.op
                order.add(_node(key, assets), _node(parent, assets), *(gates.get(parent, []) if in_other_op else []))
    for step in steps:
        own = step.assets
        for key in step.reads:
            order.add(step, _node(key, assets), *([] if key in own else gates.get(key, [])))
    try:
        order.prepare()
    except CycleError as error:
        return error.args[1] if any(isinstance(node, Step) for node in error.args[1]) else []
    return []


def _waiting_for_downstream(
    steps: list[Step], cycle: list[Hashable], assets: Mapping[str, KnownAsset]
) -> list[Problem]:
    in_cycle = {key for step in steps for key in step.assets} | {key for key in assets if _node(key, assets) in cycle}
    return [
        check.place.saying(
            f"'{check.name}' would have to run both before and after {other}, which waits for the blocking checks "
            f"of {check.asset}. Give it 'blocking: false' or 'severity: warn', or move it to {other}"
        )
        for step in steps
        for check in step.checks
        for other in check.others
        if other in in_cycle
    ]
