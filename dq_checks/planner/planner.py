"""Chooses, for each measure, how it is taken."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import filterfalse
from typing import Generic, TypeVar

from dq_checks.engines import Engine, Row, Strategy
from dq_checks.errors import CheckError
from dq_checks.measures import Conflicts, Fetch, Measure, Rows
from dq_checks.planner import keys, scans, survey, value_groups
from dq_checks.planner.session import Job, Sent, Session, Values, run_jobs
from dq_checks.planner.views import Views
from dq_checks.sql import TRUE, Column, Costly, Sql, TableName, terms

LARGE_TABLE_ROWS = 60_000
"""Below this, one shared scan is done before a cleverer plan is made."""

Asker = TypeVar("Asker")
Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")


class Planner(Generic[Asker]):
    """Without `strategies`, each measure gets its own plain query."""

    def __init__(
        self, engine: Engine, strategies: Iterable[Strategy] | None = None, large_table_rows: int = LARGE_TABLE_ROWS
    ) -> None:
        self.engine = engine
        self._strategies = engine.strategies if strategies is None else engine.strategies & frozenset(strategies)
        self._large_table_rows = large_table_rows
        self._session = Session(engine)
        self._views = Views(self._session, Strategy.KEEPING in self._strategies)
        self._is_large: dict[Rows, bool] = {}
        self._askers: dict[Hashable, list[Asker]] = {}

    def start(self, zone: str, shown_columns: Collection[str]) -> None:
        """Sets the time zone, in which rows kept so far may read differently. Samples will show these columns."""
        self.engine.use_timezone(zone)
        self._session.kept.clear()
        self._views.reset(shown_columns)

    def measure(self, wanted: Mapping[Measure, Sequence[Asker]]) -> Values:
        for measure, askers in wanted.items():
            self._askers.setdefault(measure, []).extend(askers)
        if Strategy.SHARED_SCAN not in self._strategies:
            return {measure: scans.plain(measure, self._session)[measure] for measure in wanted}
        by_source = _grouped((measure.rows.source, measure) for measure in wanted if not isinstance(measure, Fetch))
        self._views.prepare([(Sql(m.rows.source, m.rows.where, m.value), m) for m in wanted], least=8)
        keepers: list[Job] = []
        plans: list[Callable[[Session], list[Job]]] = []
        for source, measures in by_source.items():
            if isinstance(source, Conflicts) and all(map(keys.is_count, measures)) and self._large(source.rows):
                keepers.append(partial(keys.conflicts, self._strategies, measures))
            else:
                plans.append(partial(self._jobs, source, measures, self._large(scans.common_rows(measures))))
        fetches = _grouped((m.value.has(Conflicts), partial(scans.fetched, m)) for m in wanted if isinstance(m, Fetch))

        def plan(session: Session) -> list[Job]:
            return [*(job for one in plans for job in one(session)), *fetches.get(False, [])]

        has_copies = any(isinstance(source, TableName) for source in self._session.kept)
        side_by_side = any(self._is_large.values()) and not has_copies
        return run_jobs([*keepers, *fetches.get(True, [])], plan, self._session, side_by_side)

    def fetch(self, queries: Sequence[tuple[Sql, Asker]]) -> list[list[Row]]:
        """Samples. One that fails is left empty, since its check's verdict stands without it."""
        for query, asker in queries:
            self._askers.setdefault(query, []).append(asker)
        self._views.prepare([(query, query) for query, _ in queries], least=3)
        return [self._sample(query) for query, _ in queries]

    def history(self) -> Iterator[tuple[Sent, list[Asker]]]:
        for sent in self._session.log:
            yield sent, [asker for served in sent.serves for asker in self._askers.get(served, [])]

    def _sample(self, query: Sql) -> list[Row]:
        for session in (self._session, self._session.without_kept_rows())[: 1 + bool(self._session.kept)]:
            with suppress(CheckError):
                return session.fetch("sample", query, [query])
        return []

    def _jobs(self, source: Sql, measures: list[Measure], is_large: bool, session: Session) -> list[Job]:
        jobs: list[Job] = []
        if Strategy.ANTI_JOINS in self._strategies:
            jobs += scans.jobs(keys.anti_join, list(filter(keys.counts_orphans, measures)), 1)
            measures = list(filterfalse(keys.counts_orphans, measures))
        if isinstance(source, TableName) and is_large and measures:
            measures = self._by_value_groups(measures, jobs, session)
            measures = self._by_own_queries(source, measures, jobs)
        # A table is cheap to read again, and its filters then skip rows. Anything else is read once.
        once = not (isinstance(source, TableName) and source.cost == "stored" and is_large)
        shared = _grouped((source if once and scans.can_take_its_filter(m) else m.rows, m) for m in measures)
        return jobs + [
            job for own in shared.values() for job in scans.jobs(scans.shared_scan, own, scans.MEASURES_PER_SCAN)
        ]

    def _by_value_groups(self, measures: list[Measure], jobs: list[Job], session: Session) -> list[Measure]:
        """Adds jobs, and returns the measures that are left."""
        if Strategy.VALUE_GROUPS not in self._strategies:
            return measures
        by_column: dict[tuple[Rows, Column], list[Measure]] = _grouped(
            ((measure.rows, column), measure) for measure in measures if (column := value_groups.only_column(measure))
        )
        candidates = {
            (rows, column): own
            for (rows, column), own in by_column.items()
            if value_groups.always_pays(own) or value_groups.pays_with_few_values(column, own)
        }
        columns = list(dict.fromkeys(column for _, column in candidates))
        glances = survey.glance(scans.common_rows(measures), columns, session) if columns else {}
        taken: set[Measure] = set()
        joint: dict[Rows, dict[Column, int]] = {}
        for (rows, column), own in candidates.items():
            seen = glances.get(column)
            if not seen or not seen.groups_exactly or not (seen.has_few_values or value_groups.always_pays(own)):
                continue
            # With many values, only what groups them anyway, or is slow on each row, is faster this way.
            own = [m for m in own if seen.has_few_values or value_groups.always_pays([m]) or m.value.has(Costly)]
            taken.update(own)
            if seen.has_few_values and Strategy.JOINT_GROUPS in self._strategies:
                joint.setdefault(rows, {})[column] = seen.values
            elif not seen.has_few_values and Strategy.KEY_BITMAPS in self._strategies:
                jobs += scans.jobs(partial(keys.distinct_integers, column), own, scans.MEASURES_PER_SCAN)
            else:
                jobs += scans.jobs(value_groups.from_groups, own, scans.MEASURES_PER_SCAN)
        for rows, sizes in joint.items():
            for bundle in value_groups.bundles(sizes):
                together = [measure for column in bundle for measure in candidates[rows, column]]
                jobs += scans.jobs(value_groups.from_groups, together, scans.MEASURES_PER_SCAN)
        return [measure for measure in measures if measure not in taken]

    def _by_own_queries(self, table: TableName, measures: list[Measure], jobs: list[Job]) -> list[Measure]:
        """Adds jobs, and returns the measures that are left."""
        references = list(filter(keys.counts_orphans, measures))
        jobs[:0] = [partial(keys.orphans, self._strategies, measure) for measure in references]
        rest = [measure for measure in measures if measure not in references]
        if Strategy.OWN_FILTERS not in self._strategies or not (table.cost == "stored" or table in self._session.kept):
            return rest
        counts = _grouped((scans.is_filtered_count(measure), measure) for measure in rest)
        jobs += scans.jobs(scans.own_filters, counts.get(True, []), scans.FILTERS_PER_QUERY)
        return counts.get(False, [])

    def _large(self, rows: Rows) -> bool:
        if not isinstance(rows.source, TableName) or not self._views.can_be_read_again(rows.source):
            return False
        rows = survey.looked_at(rows)
        for known, is_large in self._is_large.items():  # a check's own filter is not worth another look
            if known.source == rows.source and set(terms(known.where)) - {TRUE} <= set(terms(rows.where)):
                return is_large
        has_choices = len(self._strategies) > 1
        self._is_large[rows] = has_choices and survey.has_at_least(self._large_table_rows, rows, self._session)
        return self._is_large[rows]


def _grouped(pairs: Iterable[tuple[Key, Item]]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for key, item in pairs:
        groups.setdefault(key, []).append(item)
    return groups
