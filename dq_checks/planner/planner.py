"""Answers measures with shared queries."""

from collections.abc import Iterable
from typing import Any

from dq_checks.engines import Engine
from dq_checks.errors import CheckError
from dq_checks.measures import Measure, Rows, count

Values = dict[Measure, Any]
"""A measure that could not be taken has its CheckError for a value."""


class Planner:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def measure(self, measures: Iterable[Measure]) -> Values:
        by_rows: dict[Rows, list[Measure]] = {}
        for measure in dict.fromkeys(measures):
            by_rows.setdefault(measure.rows, []).append(measure)
        return {measure: value for shared in by_rows.values() for measure, value in self._scan(shared).items()}

    def _scan(self, measures: list[Measure]) -> Values:
        """One query, halved until only the measures at fault are left without a value."""
        try:
            query = measures[0].rows.select(*(measure.value for measure in measures), count())
            (row,) = self._engine.fetch(query)
        except CheckError as error:
            if len(measures) == 1:
                return {measures[0]: error}
            half = len(measures) // 2
            return self._scan(measures[:half]) | self._scan(measures[half:])
        return dict(zip(measures, row[:-1], strict=True))
