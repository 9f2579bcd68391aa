"""The run itself."""

from collections.abc import Callable, Sequence
from datetime import datetime

from dq_checks.binding import Catalog
from dq_checks.config import Check, Suite
from dq_checks.engines import Location
from dq_checks.errors import CheckError
from dq_checks.measures import Measure
from dq_checks.planner import Planner
from dq_checks.results import Result
from dq_checks.runner.evaluation import Evaluation, not_evaluated
from dq_checks.runner.patterns import combined, per_column


def run(
    suite: Suite, checks: Sequence[Check], planner: Planner[Check], locate: Callable[[str], Location], now: datetime
) -> list[Result]:
    """One result for each check, in their order. `locate` says where the storage would put an asset."""
    catalog = Catalog(planner.engine, lambda asset: suite.target(asset, locate(asset)), suite.references, now)
    results: dict[int, Result] = {}
    for zone in dict.fromkeys(check.options.timezone for check in checks):
        planner.start(zone, shown_columns={name for asset in suite.assets.values() for name in asset.key_columns})
        parts: dict[int, dict[str, Evaluation]] = {}
        for position, check in enumerate(checks):
            if check.options.timezone != zone:
                continue
            try:
                own = per_column(check, catalog) if check.column_pattern else {"": check}
                parts[position] = {column: Evaluation(part, catalog) for column, part in own.items()}
            except CheckError as error:
                results[position] = not_evaluated(check, str(error))
        _evaluate([evaluation for own in parts.values() for evaluation in own.values()], planner)
        for position, evaluations in parts.items():
            check, found = checks[position], [evaluation.result() for evaluation in evaluations.values()]
            results[position] = combined(check, list(evaluations), found) if check.column_pattern else found[0]
    return [results[position] for position in range(len(checks))]


def _evaluate(evaluations: list[Evaluation], planner: Planner[Check]) -> None:
    while waiting := [evaluation for evaluation in evaluations if evaluation.wanted]:
        wanted: dict[Measure, list[Check]] = {}
        for evaluation in waiting:
            for measure in evaluation.wanted:
                wanted.setdefault(measure, []).append(evaluation.check)
        values = planner.measure(wanted)
        for evaluation in waiting:
            evaluation.receive(values)
    samples = [(evaluation, query) for evaluation in evaluations if (query := evaluation.sample_query())]
    fetched = planner.fetch([(query, evaluation.check) for evaluation, query in samples])
    for (evaluation, _), rows in zip(samples, fetched, strict=True):
        evaluation.receive_sample(rows)
