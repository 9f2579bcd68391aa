"""Benchmarks. `make bench` runs them all, and docs/performance.md has the figures."""

import os

os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"
os.environ["SODA_CORE_TELEMETRY_ENABLED"] = "false"
