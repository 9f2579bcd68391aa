"""The run itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dq_checks.binding import Catalog
from dq_checks.config import Check
from dq_checks.errors import CheckError
from dq_checks.history import History
from dq_checks.measures import Measure
from dq_checks.partitions import OneAtATime, Partition, batches
from dq_checks.planner import Planner
from dq_checks.results import Result
from dq_checks.runner.evaluation import Evaluation, not_evaluated
from dq_checks.runner.patterns import combined, per_column


@dataclass
class _Task:
    """A check on some partitions: one evaluation, or one for each column of its pattern."""

    check: Check
    partitions: Sequence[Partition]
    evaluations: dict[str, Evaluation]

    def results(self) -> list[Result]:
        by_column = [evaluation.results() for evaluation in self.evaluations.values()]
        if not self.check.column_pattern:
            return by_column[0]
        return [combined(self.check, list(self.evaluations), found) for found in zip(*by_column, strict=True)]


def run(
    checks: Sequence[Check],
    catalog: Catalog,
    planner: Planner[Check],
    partitions: Sequence[Partition] = (),
    history: History | None = None,
) -> list[Result]:
    """A result for each check, in their order, and within that for each partition."""
    results: list[Result] = []
    history = history or History(catalog.now)
    together = batches(partitions) if partitions else [[]]
    for zone in dict.fromkeys(check.options.timezone for check in checks):
        planner.start(zone, catalog.key_columns)
        work = [(check, batch) for check in checks if check.options.timezone == zone for batch in together]
        while work:
            tasks = [task for check, batch in work for task in _tasks(check, batch, catalog, results)]
            _evaluate([evaluation for task in tasks for evaluation in task.evaluations.values()], planner, history)
            work = []
            for task in tasks:
                # A value that breaks the query in one partition must not cost the others their verdicts.
                if len(task.partitions) > 1 and any(e.stumbled_over_a_value for e in task.evaluations.values()):
                    work += [(task.check, [partition]) for partition in task.partitions]
                else:
                    results += task.results()
    check_order = {(check.asset, check.name): position for position, check in enumerate(checks)}
    partition_order = {partition.key: position for position, partition in enumerate(partitions)}
    return sorted(results, key=lambda r: (check_order[r.asset, r.check], partition_order.get(r.partition or "", 0)))


def _tasks(check: Check, partitions: Sequence[Partition], catalog: Catalog, results: list[Result]) -> Iterator[_Task]:
    try:
        parts = per_column(check, catalog) if check.column_pattern else {"": check}
        yield _Task(check, partitions, {name: Evaluation(part, catalog, partitions) for name, part in parts.items()})
    except OneAtATime:
        for partition in partitions:
            yield from _tasks(check, [partition], catalog, results)
    except CheckError as error:
        results += not_evaluated(check, str(error), partitions)


def _evaluate(evaluations: list[Evaluation], planner: Planner[Check], history: History) -> None:
    while True:
        wanted: dict[Measure, list[Check]] = {}
        for evaluation in evaluations:
            for measure in evaluation.wanted:
                wanted.setdefault(measure, []).append(evaluation.check)
        if not wanted:
            # All the partitions of a backfill leave their values before any looks at those before it.
            for evaluation in evaluations:
                evaluation.remember(history)
            if not sum(evaluation.recall(history) for evaluation in evaluations):
                break
            continue
        values = planner.measure(wanted)
        for evaluation in evaluations:
            evaluation.receive(values)
    samples = [(evaluation, query) for evaluation in evaluations if (query := evaluation.sample_query())]
    fetched = planner.fetch([(query, evaluation.check) for evaluation, query in samples])
    for (evaluation, _), rows in zip(samples, fetched, strict=True):
        evaluation.receive_sample(rows)
