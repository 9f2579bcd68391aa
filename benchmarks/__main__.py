import sys

from benchmarks import backfill, in_dagster, kinds, scaling, versus_soda

BENCHMARKS = (
    versus_soda.BENCHMARKS | scaling.BENCHMARKS | in_dagster.BENCHMARKS | backfill.BENCHMARKS | kinds.BENCHMARKS
)

if unknown := set(sys.argv[1:]) - BENCHMARKS.keys():
    sys.exit(f"unknown: {', '.join(unknown)}; choose from {', '.join(BENCHMARKS)}")
for name in sys.argv[1:] or BENCHMARKS:
    print(f"{name}: {BENCHMARKS[name]()}", flush=True)
