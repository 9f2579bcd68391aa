"""Sends queries: times them, redirects them to rows that were kept, and runs them side by side."""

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


@dataclass(frozen=True)
class Job:
    """Takes some measures, with as many queries as it needs."""

    run: Callable[[Session], Values]
    needs_own_session: bool = False
    """It keeps rows or reads kept ones, which a second session could not see."""


def run_jobs(jobs: Sequence[Job], session: Session, side_by_side: bool) -> Values:
    """A second session keeps the cores busy while the first one plans, or runs a step on a single thread."""
    values: Values = {}
    keepers = deque(job for job in jobs if job.needs_own_session)
    others = deque(job for job in jobs if not job.needs_own_session)

    def work(own: Session, *queues: deque[Job]) -> None:
        for queue in queues:
            while True:
                try:
                    job = queue.popleft()
                except IndexError:
                    break
                values.update(job.run(own))

    sibling = session.engine.sibling() if side_by_side and others and len(jobs) > 1 else None
    if sibling is None:
        work(session, keepers, others)
        return values
    with ThreadPoolExecutor(1) as pool:
        helper = pool.submit(work, Session(sibling, session.log), others)
        try:
            work(session, keepers, others)
            helper.result()
        except BaseException:  # a cancelled run
            others.clear()
            while not helper.done():
                sibling.interrupt()
                time.sleep(0.01)
            raise
    return values
