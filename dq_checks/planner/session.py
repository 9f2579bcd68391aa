"""Sends queries: times them, redirects them to rows that were kept, and runs them side by side."""

import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Any

from dq_checks.engines import Engine, Row
from dq_checks.measures import Conflicts, Measure
from dq_checks.sql import Sql, TableName, sql

Values = dict[Measure, Any]
"""A measure that could not be taken has its CheckError for a value."""


@dataclass(frozen=True)
class Sent:
    strategy: str
    sql: Sql
    serves: Sequence[Hashable]
    seconds: float


@dataclass
class Session:
    engine: Engine
    log: list[Sent] = field(default_factory=list)
    kept: dict[Sql, Sql] = field(default_factory=dict)
    """For a source whose rows the engine holds, what to read in its place."""

    def fetch(self, strategy: str, query: Sql, serves: Sequence[Hashable]) -> list[Row]:
        rows: list[Row] = self._timed(self.engine.fetch, strategy, query, serves)
        return rows

    def keep(self, strategy: str, source: Sql, query: Sql, serves: Sequence[Hashable]) -> None:
        alias = source.alias if isinstance(source, TableName) else Sql("dq_rows")
        self.kept[source] = sql("{} AS {}", self._timed(self.engine.keep, strategy, query, serves), alias)

    def _timed(self, send: Callable[[Sql], Any], strategy: str, query: Sql, serves: Sequence[Hashable]) -> Any:
        if self.kept:
            query = query.replaced(Conflicts, lambda source: self.kept.get(source, source))
            query = query.replaced(TableName, lambda source: self.kept.get(source, source))
        start = time.perf_counter()
        try:
            return send(query)
        finally:
            self.log.append(Sent(str(strategy), query, serves, time.perf_counter() - start))

    def without_kept_rows(self) -> "Session":
        return replace(self, kept={})


Job = Callable[[Session], Values]
"""Takes some measures, with as many queries as it needs."""


def run_jobs(
    keepers: Sequence[Job], plan: Callable[[Session], list[Job]], session: Session, side_by_side: bool
) -> Values:
    """A second session keeps the cores busy while the first one plans, or runs a step on a single thread.

    `keepers` keep rows or read kept ones, which only the first session can see. `plan` gives the other jobs.
    """
    values: Values = {}
    others: deque[Job] = deque()
    unplanned, planning = [plan], threading.Lock()

    def work(own: Session, first: Sequence[Job] = ()) -> None:
        for job in first:
            values.update(job(own))
        with planning:
            others.extend(unplanned.pop()(own) if unplanned else [])
        while not is_cancelled:
            try:
                job = others.popleft()
            except IndexError:
                break
            values.update(job(own))

    is_cancelled = False
    sibling = session.engine.sibling() if side_by_side else None
    if sibling is None:
        work(session, keepers)
        return values
    with ThreadPoolExecutor(1) as pool:
        helper = pool.submit(work, Session(sibling, session.log))
        try:
            work(session, keepers)
            helper.result()
        except BaseException:  # a cancelled run
            is_cancelled = True
            while not helper.done():
                sibling.interrupt()
                time.sleep(0.01)
            raise
    return values
