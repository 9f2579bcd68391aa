"""The anomaly detector on the daily flights of each airport, beside a plain three-sigma rule.

Its defaults were chosen on EWR alone. A fault is injected into one day at a time, on a clean history.
"""

import statistics
from collections.abc import Callable
from datetime import UTC, date, datetime

from dq_checks.expectations.trends import Anomaly
from dq_checks.forecast import forecast
from examples.flights.data import read_table

FEDERAL_HOLIDAYS = [
    date(2013, *day)
    for day in ((1, 1), (1, 21), (2, 18), (5, 27), (7, 4), (9, 2), (10, 14), (11, 11), (11, 28), (12, 25))
]
HOLIDAYS = [*FEDERAL_HOLIDAYS, date(2014, 1, 1)]
DEFAULTS = Anomaly(metric="row_count")

Rule = Callable[[list[datetime], list[float], datetime], tuple[float, float]]


def ours(times: list[datetime], values: list[float], at: datetime) -> tuple[float, float]:
    found = forecast(times, values, at, float(DEFAULTS.sigmas), float(DEFAULTS.tolerance))
    return found.low, found.high


def three_sigma(times: list[datetime], values: list[float], at: datetime) -> tuple[float, float]:
    mean, room = statistics.fmean(values[-56:]), 3 * statistics.stdev(values[-56:])
    return mean - room, mean + room


def score(rule: Rule, times: list[datetime], values: list[float], inject: bool) -> str:
    ranges = {day: rule(times[:day], values[:day], times[day]) for day in range(DEFAULTS.min_history, len(values))}

    def flagged(factor: float) -> list[int]:
        return [day for day, (low, high) in ranges.items() if not low <= values[day] * factor <= high]

    ordinary = [day for day in ranges if all(abs((times[day].date() - holiday).days) > 1 for holiday in HOLIDAYS)]
    caught = f", drops {len(flagged(0.7)) / len(ranges):.1%}, doubles {len(flagged(2)) / len(ranges):.1%}" * inject
    days = " ".join(f"{times[day]:%m-%d}" for day in flagged(1))
    return f"false alarms {len(set(flagged(1)) & set(ordinary)) / len(ordinary):.1%}{caught}; flags {days or 'nothing'}"


def detector(airports: tuple[str, ...] = ("EWR", "JFK", "LGA")) -> str:
    daily = read_table("flights").groupby(["origin", "month", "day"]).distance.agg(["size", "mean"])
    lines = []
    for airport in airports:
        own = daily.loc[airport]
        times = [datetime(2013, month, day, tzinfo=UTC) for month, day in own.index]
        for column, title in (("size", "flights"), ("mean", "mean distance")):
            values = list(map(float, own[column]))
            lines += [
                f"{airport} {title}, {rule.__name__}: {score(rule, times, values, column == 'size')}"
                for rule in (ours, three_sigma)
            ]
    return "".join(f"\n  {line}" for line in lines)


BENCHMARKS = {"detector": detector}
