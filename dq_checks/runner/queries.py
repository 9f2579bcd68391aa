"""The queries of a run, fit to be shown."""

from collections.abc import Collection

from dq_checks.config import Check
from dq_checks.planner import Planner
from dq_checks.results import Query
from dq_checks.sensitivity import without_secrets
from dq_checks.sql import Respelled, Secret, Sql
from dq_checks.wording import HIDDEN


def queries_of(planner: Planner[Check]) -> list[Query]:
    return [
        Query(
            sent.strategy,
            shown_sql(sent.sql, {s for check in checks for s in check.trace.secrets}),
            list(dict.fromkeys(f"{check.asset}:{check.name}" for check in checks)),
            sent.seconds,
        )
        for sent, checks in planner.history()
    ]


def shown_sql(query: Sql, secrets: Collection[str]) -> str:
    hidden, is_sensitive = Sql(str(HIDDEN)), query.reads_sensitive
    if secrets:
        query = query.replaced(
            Respelled, lambda text: text if without_secrets(text.written, secrets) == text.written else hidden
        )
    return without_secrets((query.replaced(Secret, lambda _: hidden) if is_sensitive else query).text, secrets)
