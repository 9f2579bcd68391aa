"""The range in which the next value of a series is expected. Medians throughout, so outliers barely move it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import combinations, pairwise
from statistics import median

_HOUR, _DAY = 3600, 86_400
_DAYS_USED = 56
_LEVEL_POINTS = 7
"""The level is the median of so many, so a shift is accepted once it has lasted more than half as long."""
_CYCLES_NEEDED = 3
"""The median of fewer would follow an outlier."""
_MAD_TO_SIGMA = 1.4826


@dataclass(frozen=True)
class Forecast:
    expected: float
    low: float
    high: float


def forecast(
    times: Sequence[datetime], values: Sequence[float], at: datetime, sigmas: float, tolerance: float
) -> Forecast:
    """A trend, a level and a weekday's offset. The range is never narrower than the share `tolerance` of the value."""
    spacing = median(later.timestamp() - earlier.timestamp() for earlier, later in pairwise(times))
    if spacing > _DAY / 2:
        times, values = times[-_DAYS_USED:], values[-_DAYS_USED:]
    is_timed = spacing >= _HOUR / 2
    *positions, now = [moment.timestamp() if is_timed else index for index, moment in enumerate([*times, at])]
    *slots, slot = [_slot(moment.astimezone(at.tzinfo), spacing) for moment in [*times, at]]
    members: dict[Hashable, list[int]] = {}
    for index, own in enumerate(slots):
        members.setdefault(own, []).append(index)
    knows_cycle = len(members.get(slot, [])) >= _CYCLES_NEEDED

    pairs = [
        pair for own in (members.values() if knows_cycle else [range(len(values))]) for pair in combinations(own, 2)
    ]
    slope = median(
        [(values[j] - values[i]) / (positions[j] - positions[i]) for i, j in pairs if positions[j] > positions[i]]
        or [0]
    )
    flat = [value + slope * (now - position) for value, position in zip(values, positions, strict=True)]
    offsets = _offsets(flat, members) if knows_cycle and len(members) > 1 else {}
    adjusted = [value - offsets.get(own, 0) for value, own in zip(flat, slots, strict=True)]

    expected = median(adjusted[-_LEVEL_POINTS:]) + offsets.get(slot, 0)
    errors = [
        abs(adjusted[index] - median(adjusted[max(index - _LEVEL_POINTS, 0) : index]))
        for index in range(1, len(adjusted))
    ]
    # An offset that was fitted to few values hides part of their noise.
    doubt = 1 + 2 / len(members[slot] if offsets else errors)
    room = max(sigmas * _MAD_TO_SIGMA * median(errors) * doubt, tolerance * abs(expected))
    if knows_cycle:
        return Forecast(expected, expected - room, expected + room)
    seen = [flat[index] for index in members.get(slot, range(len(flat)))]
    return Forecast(expected, min(expected, *seen) - room, max(expected, *seen) + room)


def _slot(moment: datetime, spacing: float) -> Hashable:
    """A daily series repeats by weekday, and an hourly one by the hour."""
    if _DAY / 2 < spacing < 2 * _DAY:
        return moment.weekday()
    return moment.hour if _HOUR / 2 <= spacing <= _DAY / 2 else None


def _offsets(values: Sequence[float], members: dict[Hashable, list[int]]) -> dict[Hashable, float]:
    """How far each slot lies from the median of the cycle around it."""
    cycle = len(members)

    def above_its_cycle(index: int) -> float:
        start = min(max(index - cycle // 2, 0), max(len(values) - cycle, 0))
        return values[index] - median(values[start : start + cycle])

    return {slot: median(map(above_its_cycle, own[-5:])) for slot, own in members.items()}
