"""dq_checks beside Soda Core. Each call loads its config, opens the database and, for dq_checks, fetches samples."""

import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks import soda
from benchmarks.timing import BIN, medians, peak_megabytes
from benchmarks.workloads import HOME, WORKLOADS, Workload, reference
from dq_checks import Report, run_checks


def compare(ours: Callable[[], Report], theirs: Callable[[], dict[str, str]], rounds: int = 7) -> str:
    verdicts = {result.check: result.status for result in ours().results}
    if differences := verdicts.items() ^ theirs().items():
        raise SystemExit(f"the verdicts differ: {sorted(differences)}")
    our_time, their_time = medians(ours, theirs, rounds=rounds)
    failing = sum(status != "pass" for status in verdicts.values())
    return (
        f"{their_time / our_time:.1f}x ({our_time:.3f} s against {their_time:.3f} s; {failing} of {len(verdicts)} fail)"
    )


def contract(workload: Workload) -> tuple[Path, Path]:
    connection = {"type": "duckdb", "connection": {"database": str(workload.database), "read_only": True}}
    return soda.write_contract(workload.suite, connection, "main", HOME)


def in_python(make: Callable[[], Workload]) -> str:
    workload = make()
    return compare(
        partial(run_checks, workload.suite, workload.files or workload.database),
        partial(soda.verdicts, *contract(workload)),
    )


def command() -> str:
    workload = reference()
    source, checks = contract(workload)
    ours = [BIN / "dq-checks", "check", workload.suite, "--database", workload.database]
    theirs = [BIN / "soda", "contract", "verify", "--data-source", source, "--contract", checks]
    our_time, their_time = medians(*(partial(subprocess.run, line, capture_output=True) for line in (ours, theirs)))
    our_peak, their_peak = peak_megabytes(*ours), peak_megabytes(*theirs)
    speed = f"{their_time / our_time:.1f}x ({our_time:.2f} s against {their_time:.2f} s)"
    return f"{speed}, in {our_peak / their_peak:.0%} of the memory ({our_peak:.0f} MB against {their_peak:.0f} MB)"


HOME.mkdir(exist_ok=True)
BENCHMARKS = {name: partial(in_python, make) for name, make in WORKLOADS.items()} | {"command": command}
