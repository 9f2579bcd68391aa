"""What a run of checks returns."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from dq_checks.errors import Problem

Status = Literal["pass", "warn", "fail", "error"]


@dataclass(frozen=True)
class Result:
    asset: str
    check: str
    status: Status
    """`error` means that the check could not be evaluated."""
    message: str
    expectation: str
    failures: int | None = None
    """In the unit that dbt counts for this kind: rows, distinct values or groups."""
    observed: Any = None
    rows_evaluated: int | None = None
    rows_failed: int | None = None
    rows_skipped: int | None = None
    groups_evaluated: int | None = None
    groups_failed: int | None = None
    groups_skipped: int | None = None
    sample: Sequence[dict[str, Any]] = ()
    """Some of the failing rows, values or groups."""
    sql: str | None = None
    """A query that returns all of them."""
    partition: str | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
    """What a kind has to add, such as a profile or an expected range."""
    history: Mapping[str, Any] | None = None
    """What the check leaves for later runs to compare with."""

    @property
    def ok(self) -> bool:
        return self.status in ("pass", "warn")


@dataclass(frozen=True)
class Query:
    """One query that a run sent."""

    strategy: str
    sql: str
    checks: Sequence[str]
    """The checks that it served, as `ASSET:CHECK`."""
    seconds: float


@dataclass(frozen=True)
class Report:
    results: list[Result]
    """In the order of the config."""
    not_run: Sequence[Problem] = ()
    """What a dbt project has that is not a check here, and what was skipped as unsupported."""
    queries: Sequence[Query] = field(default=(), repr=False)

    @property
    def ok(self) -> bool:
        """Nothing failed, and everything could be evaluated. Warnings are allowed."""
        return all(result.ok for result in self.results)

    @property
    def counts(self) -> Counter[Status]:
        return Counter(result.status for result in self.results)
