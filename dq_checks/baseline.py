"""History outside Dagster: the JSON output of earlier runs."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, TypeAlias

from dq_checks.errors import UsageError
from dq_checks.history import History, Point
from dq_checks.results import Report

Baseline: TypeAlias = str | os.PathLike[str] | Report


def history_from(baselines: Baseline | Iterable[Baseline], now: datetime) -> History:
    points: dict[tuple[str, str], list[Point]] = {}
    for source in [baselines] if isinstance(baselines, str | os.PathLike | Report) else baselines:
        try:
            for result in _results(source):
                if point := Point.read(result.get("history")):
                    points.setdefault((result["asset"], result["check"]), []).append(point)
        except OSError as error:
            raise UsageError(f"cannot read the baseline '{source}': {error.strerror}") from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise UsageError(f"the baseline '{source}' is not the output of `dq-checks check --format json`") from None
    return History(now, points)


def _results(source: Baseline) -> Iterator[Mapping[str, Any]]:
    if isinstance(source, Report):
        yield from map(vars, source.results)
    elif Path(source).is_dir():
        # The shell has already made the file that this run is being written to.
        yield from (
            result for file in sorted(Path(source).glob("*.json")) if file.stat().st_size for result in _results(file)
        )
    else:
        yield from json.loads(Path(source).read_bytes())["results"]
