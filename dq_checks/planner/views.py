"""Views with joins or aggregates, which every query would work out anew."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from contextlib import suppress

from dq_checks.engines import Strategy
from dq_checks.errors import CheckError
from dq_checks.measures import Rows, count
from dq_checks.planner.session import Session
from dq_checks.sql import Column, Fragment, Sql, TableName, joined, sql

_PREVIEW_ROWS = 100_000
_QUICK_START_SECONDS = 0.1


class Views:
    def __init__(self, session: Session, may_copy: bool) -> None:
        self._session = session
        self._may_copy = may_copy
        self._shown_columns: Collection[str] = ()
        self._examined: set[TableName] = set()

    def reset(self, shown_columns: Collection[str]) -> None:
        self._shown_columns = shown_columns
        self._examined.clear()

    def can_be_read_again(self, table: TableName) -> bool:
        return table.cost != "computed" or table in self._examined

    def prepare(self, reads: Sequence[tuple[Sql, Hashable]], least: int) -> None:
        """Copies the used columns of each view that at least so many reads need, unless reading it is cheap."""
        views = [{table for table in read.find(TableName) if table.cost == "computed"} for read, _ in reads]
        for view, times in Counter(view for own in views for view in own).items():
            if self._may_copy and times >= least and view not in self._examined:
                own = [read for read, used in zip(reads, views, strict=True) if view in used]
                with suppress(CheckError):
                    self._copy(view, joined(read for read, _ in own), [served for _, served in own])
                    self._examined.add(view)

    def _copy(self, view: TableName, reads: Sql, serves: Sequence[Hashable]) -> None:
        """A small view is whole after the first rows. A large one that starts at once streams like a table."""
        session, query = self._session, Rows(view).select(*self._columns_used(view, reads))
        session.keep(Strategy.KEEPING, view, sql("{} LIMIT {}", query, _PREVIEW_ROWS), serves)
        seconds, preview = session.log[-1].seconds, session.kept.pop(view)
        if session.fetch("survey", Rows(preview).select(count()), [])[0][0] < _PREVIEW_ROWS:
            session.kept[view] = preview
        elif seconds > _QUICK_START_SECONDS:
            session.keep(Strategy.KEEPING, view, query, serves)

    def _columns_used(self, view: TableName, reads: Sql) -> list[Sql]:
        if reads.has(Fragment):
            return [Sql("*")]
        used = {name.casefold() for name in (*self._shown_columns, *(column.name for column in reads.find(Column)))}
        names = [name for name in view.columns if name.casefold() in used] or view.columns[:1]
        return [self._session.engine.dialect.identifier(name) for name in names]
