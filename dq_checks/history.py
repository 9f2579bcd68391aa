"""What checks remember of earlier runs. It is kept in their results, so there is no store of its own."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from dq_checks.partitions import Partition

VERSION = 1
"""Of what is stored. Every later release must go on reading this one."""
MOST_POINTS = 200
_PLAIN_FIELDS = ("state", "series", "data", "attempt")
_CARRY_EVERY = MOST_POINTS // 2


@dataclass(frozen=True)
class Point:
    at: datetime
    """The start of the partition's window, or else the time of the first run on this data."""
    state: Any
    series: str = ""
    """The keys of the partition's dimensions that are not time. Only points of one series are compared."""
    data: str = ""
    """Equal for two runs on the same data, of which only the later counts."""
    attempt: str = ""
    """Equal for a run and its re-executions."""
    earlier: tuple["Point", ...] = ()
    """Now and then a point carries those before it, which repeated runs would otherwise push out of reach."""

    def stored(self) -> dict[str, Any]:
        own = {"at": self.at.isoformat(), **{name: getattr(self, name) for name in _PLAIN_FIELDS}}
        carried = {"earlier": [point.stored() for point in self.earlier]} if self.earlier else {}
        return {"version": VERSION, **own, **carried}

    @classmethod
    def read(cls, stored: Any) -> "Point | None":
        if not isinstance(stored, Mapping) or stored.get("version") != VERSION:
            return None
        state, series, data, attempt = (stored[name] for name in _PLAIN_FIELDS)
        earlier = tuple(filter(None, map(cls.read, stored.get("earlier", ()))))
        return cls(datetime.fromisoformat(stored["at"]), state, series, data, attempt, earlier)


class History:
    """Earlier results that were handed over, with those of this run added as they come."""

    def __init__(self, now: datetime, stored: Mapping[tuple[str, str], Sequence[Point]] | None = None) -> None:
        self._now = now
        self._stored = stored or {}
        self._known: dict[tuple[str, str], list[Point]] = {}

    def load(self, asset: str, check: str, of_the_table: bool) -> Iterable[Point]:
        """Oldest run first. It is asked once for each check."""
        return self._stored.get((asset, check), ())

    def identity(
        self, partition: Partition | None, state: Any, known: Sequence[Point], of_the_table: bool
    ) -> tuple[str, str]:
        """The `data` and the `attempt` of a point that is not a time window."""
        return self._now.isoformat(), ""

    def add(self, asset: str, check: str, partition: Partition | None, state: Any, of_the_table: bool) -> Point:
        """What is `of_the_table` is compared from run to run, whatever their partitions."""
        if (asset, check) not in self._known:
            self._known[asset, check] = list(self.load(asset, check, of_the_table))
        partition = None if of_the_table else partition
        series = "|".join(key for key in partition.dimensions.values() if isinstance(key, str)) if partition else ""
        if partition and partition.window:
            point = Point(partition.window.start, state, series, partition.window.key)
        else:
            known = [other for other in self._known[asset, check] if other.series == series]
            data, attempt = self.identity(partition, state, known, of_the_table)
            point = Point(
                next((other.at for other in known if other.data == data), self._now), state, series, data, attempt
            )
            if len(known) >= _CARRY_EVERY and not any(other.earlier for other in known[-_CARRY_EVERY:]):
                needed = self.before(asset, check, point)[-MOST_POINTS if isinstance(state, float) else -1 :]
                point = replace(point, earlier=tuple(replace(other, earlier=()) for other in needed))
        self._known[asset, check].append(point)
        return point

    def before(self, asset: str, check: str, point: Point) -> list[Point]:
        """Oldest first."""
        known = (other for one in self._known[asset, check] for other in (*one.earlier, one))
        latest = {other.data: other for other in known if other.series == point.series}
        once = {other.attempt or other.data: other for other in latest.values() if other.state is not None}
        earlier = (other for key, other in once.items() if key != point.attempt and other.data != point.data)
        moment = point.at.timestamp()
        return sorted(
            (other for other in earlier if other.at.timestamp() <= moment), key=lambda other: other.at.timestamp()
        )[-MOST_POINTS:]
