"""The queries of a run, fit to be shown."""

from dq_checks.config import Check
from dq_checks.planner import Planner
from dq_checks.results import Query
from dq_checks.runner.evaluation import without_secret_literals
from dq_checks.sensitivity import without_secrets


def queries_of(planner: Planner[Check]) -> list[Query]:
    return [
        Query(
            sent.strategy,
            without_secrets(without_secret_literals(sent.sql), {s for check in checks for s in check.trace.secrets}),
            list(dict.fromkeys(f"{check.asset}:{check.name}" for check in checks)),
            sent.seconds,
        )
        for sent, checks in planner.history()
    ]
