import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

BIN = Path(sys.executable).parent


def medians(*contenders: Callable[[], object], rounds: int = 7) -> list[float]:
    """Seconds for each, taking turns so that all meet the same noise. A first round warms them up."""
    seconds: list[list[float]] = [[] for _ in contenders]
    for _ in range(rounds + 1):
        for contender, taken in zip(contenders, seconds, strict=True):
            start = time.perf_counter()
            contender()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken[1:]) for taken in seconds]


def peak_megabytes(*command: object) -> float:
    """Runs a command that exits 0 or 1. It is started from a fresh process, whose own peak it inherits."""
    program = (
        "import resource, subprocess, sys;"
        "assert subprocess.run(sys.argv[1:], capture_output=True).returncode in (0, 1);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = int(subprocess.check_output([sys.executable, "-S", "-c", program, *map(str, command)]))
    return peak / (2**20 if os.uname().sysname == "Darwin" else 2**10)
