import sys

from benchmarks import (
    backfill,
    detector,
    in_dagster,
    kinds,
    limits,
    on_postgres,
    on_spark,
    profiling,
    scaling,
    suggestions,
    versus_soda,
)

MODULES = [
    versus_soda,
    on_postgres,
    on_spark,
    scaling,
    in_dagster,
    backfill,
    profiling,
    suggestions,
    detector,
    limits,
    kinds,
]
BENCHMARKS = {name: run for module in MODULES for name, run in module.BENCHMARKS.items()}

if unknown := set(sys.argv[1:]) - BENCHMARKS.keys():
    sys.exit(f"unknown: {', '.join(unknown)}; choose from {', '.join(BENCHMARKS)}")
for name in sys.argv[1:] or BENCHMARKS:
    print(f"{name}: {BENCHMARKS[name]()}", flush=True)
