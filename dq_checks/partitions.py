"""Partitions, as far as checks need to know them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import product


@dataclass(frozen=True)
class Window:
    """From `start` up to `end`, both in the partition's zone."""

    key: str
    start: datetime
    end: datetime

    @property
    def repeats_an_hour(self) -> bool:
        """The clocks went back, so that in local time it ends no later than it starts."""
        return self.end.replace(tzinfo=None) <= self.start.replace(tzinfo=None)

    @property
    def local_end(self) -> datetime:
        """Times without a zone cannot tell a repeated hour from the first, so both get all of its rows."""
        elapsed = self.end.astimezone(UTC) - self.start.astimezone(UTC)
        return self.start.replace(tzinfo=None) + elapsed if self.repeats_an_hour else self.end.replace(tzinfo=None)


@dataclass(frozen=True)
class Partition:
    key: str
    dimensions: Mapping[str, Window | str]
    """A partition with a single dimension has it under the empty name."""

    @property
    def window(self) -> Window | None:
        return next((value for value in self.dimensions.values() if isinstance(value, Window)), None)

    def now(self, clock: datetime) -> datetime:
        """No later than its last instant, so that an old partition is judged as of its own time."""
        return min(clock, self.window.end.astimezone(UTC) - timedelta(microseconds=1)) if self.window else clock


class OneAtATime(Exception):
    """A check cannot tell several partitions apart in one query."""


def axes(partitions: Sequence[Partition]) -> dict[str, list[Window | str]]:
    """The values of each dimension, in order."""

    def order(value: Window | str) -> float | str:
        return value.start.timestamp() if isinstance(value, Window) else value

    return {name: sorted({one.dimensions[name] for one in partitions}, key=order) for name in partitions[0].dimensions}


def batches(partitions: Sequence[Partition]) -> list[list[Partition]]:
    """Lists that can each be checked together: every combination of their `axes`, in that order."""
    regular = {
        tuple(one.dimensions.values()): one for one in partitions if not (one.window and one.window.repeats_an_hour)
    }
    alone = [[one] for one in partitions if tuple(one.dimensions.values()) not in regular]
    grid = list(product(*axes(list(regular.values())).values())) if regular else []
    if len(grid) > len(regular):
        return [[one] for one in partitions]
    return [[regular[values] for values in grid], *alone] if grid else alone
