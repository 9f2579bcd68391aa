"""The run itself."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime

from dq_checks.binding import Catalog
from dq_checks.config import Check, Suite
from dq_checks.engines import Engine, Location
from dq_checks.errors import CheckError
from dq_checks.planner import Planner
from dq_checks.results import Result
from dq_checks.runner.evaluation import Evaluation


def run(
    suite: Suite, checks: Sequence[Check], engine: Engine, locate: Callable[[str], Location], now: datetime
) -> list[Result]:
    """One result for each check, in their order. `locate` says where the storage would put an asset."""
    catalog = Catalog(engine, lambda asset: suite.target(asset, locate(asset)), suite.references, now)
    results: dict[int, Result] = {}
    for zone in dict.fromkeys(check.options.timezone for check in checks):
        engine.use_timezone(zone)
        evaluations = {
            position: Evaluation(check, catalog)
            for position, check in enumerate(checks)
            if check.options.timezone == zone
        }
        _evaluate(list(evaluations.values()), engine)
        results |= {position: evaluation.result() for position, evaluation in evaluations.items()}
    return [results[position] for position in range(len(checks))]


def _evaluate(evaluations: list[Evaluation], engine: Engine) -> None:
    planner = Planner(engine)
    while waiting := [evaluation for evaluation in evaluations if evaluation.wanted]:
        values = planner.measure(measure for evaluation in waiting for measure in evaluation.wanted)
        for evaluation in waiting:
            evaluation.receive(values)
    for evaluation in evaluations:
        if query := evaluation.sample_query():
            with suppress(CheckError):  # the verdict stands without its sample
                evaluation.receive_sample(engine.fetch(query))
