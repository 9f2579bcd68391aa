"""What Dagster adds: running under the default executor, and loading many checks."""

import subprocess
import sys
import time
from tempfile import TemporaryDirectory

import dagster as dg
import duckdb
import yaml
from dagster_duckdb import DuckDBResource

from benchmarks.timing import medians
from benchmarks.workloads import HOME, REFERENCE_SUITE, reference
from dq_checks import build_asset_checks, run_checks

TABLES = [dg.AssetSpec("lineitem"), dg.AssetSpec("orders")]
QUERIES = HOME / "separate_queries.yml"


def job_of(checks: list[dg.AssetChecksDefinition]) -> dg.JobDefinition:
    job = dg.define_asset_job("checks", dg.AssetSelection.all_asset_checks())
    resources = {"duck": DuckDBResource(database=str(reference().database))}
    return dg.Definitions(assets=TABLES, asset_checks=checks, jobs=[job], resources=resources).resolve_job_def("checks")


def factory_job() -> dg.JobDefinition:
    return job_of(build_asset_checks(REFERENCE_SUITE, TABLES, storage="duck"))


def separate_job() -> dg.JobDefinition:
    """One `@asset_check` for each, read-only so that they never wait for each other."""

    def make(name: str, query: str) -> dg.AssetChecksDefinition:
        @dg.asset_check(asset="lineitem", name=name)
        def check(duck: DuckDBResource) -> dg.AssetCheckResult:
            with duckdb.connect(duck.database, read_only=True) as connection:
                return dg.AssetCheckResult(passed=True, metadata={"rows": len(connection.execute(query).fetchmany(20))})

        return check

    return job_of([make(name, query) for name, query in yaml.safe_load(QUERIES.read_text()).items()])


def execute(name: str) -> None:
    with (
        TemporaryDirectory() as home,
        dg.DagsterInstance.local_temp(home, overrides={"telemetry": {"enabled": False}}) as instance,
    ):
        start = time.perf_counter()
        with dg.execute_job(dg.reconstructable(globals()[name]), instance) as result:
            assert len(result.get_asset_check_evaluations()) == 50
        print(time.perf_counter() - start)


def dagster_run() -> str:
    results = run_checks(REFERENCE_SUITE, reference().database).results
    QUERIES.write_text(yaml.safe_dump({result.check: result.sql for result in results}))
    programs = (
        f"from benchmarks.in_dagster import execute; execute('{job}')" for job in ("factory_job", "separate_job")
    )
    ours, separate = (
        float(subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout)
        for program in programs
    )
    return f"{separate / ours:.1f}x ({ours:.1f} s against {separate:.1f} s)"


def dagster_load() -> str:
    assets, columns = [dg.AssetSpec(f"a{number}") for number in range(500)], [f"c{number}" for number in range(10)]
    bounded = {"expect_column_values_to_be_between": {"min_value": 0, "max_value": 9}}
    listed = [
        {"name": f"a{n}", "columns": [{"name": c, "checks": ["not_null", bounded]} for c in columns]}
        for n in range(500)
    ]
    config = HOME / "many_assets.yml"
    config.write_text(yaml.safe_dump(yaml.safe_load(str({"assets": listed}))))

    def bare(asset: dg.AssetSpec) -> dg.AssetChecksDefinition:
        specs = [dg.AssetCheckSpec(f"{c}_{kind}", asset=asset.key, blocking=True) for c in columns for kind in "ab"]
        return dg.multi_asset_check(name=f"{asset.key.path[0]}_checks", specs=specs, can_subset=True)(lambda: None)

    def load(checks: list[dg.AssetChecksDefinition]) -> None:
        dg.Definitions(assets=assets, asset_checks=checks).get_repository_def().load_all_definitions()

    ours, specs = medians(
        lambda: load(build_asset_checks(config, assets)), lambda: load(list(map(bare, assets))), rounds=3
    )
    return f"{ours / specs:.2f}x the time of bare specs ({ours:.1f} s against {specs:.1f} s)"


BENCHMARKS = {"dagster_run": dagster_run, "dagster_load": dagster_load}
