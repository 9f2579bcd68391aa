"""Running checks without Dagster."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from typing import Any

from dateutil.parser import isoparse

from dq_checks.baseline import Baseline, history_from
from dq_checks.config import Check, ConfigSource, Settings, load_suite
from dq_checks.engines import Engine, Location
from dq_checks.engines.duckdb import LOCK_WAIT_SECONDS
from dq_checks.engines.opening import connect
from dq_checks.errors import UsageError
from dq_checks.planner import Planner
from dq_checks.results import Report
from dq_checks.runner import queries_of, run


def run_checks(
    config: ConfigSource,
    database: Any,
    *,
    schema: str | None = None,
    now: datetime | str | None = None,
    select: str | Iterable[str] = (),
    defaults: Mapping[str, Any] | None = None,
    hide_values: bool = False,
    skip_unsupported: bool = False,
    dbt_vars: Mapping[str, Any] | None = None,
    dbt_target: str | None = None,
    baseline: Baseline | Iterable[Baseline] = (),
    lock_wait: float = LOCK_WAIT_SECONDS,
    query_timeout: float | None = None,
) -> Report:
    """Runs checks on a database and reports on each.

    Args:
        config: A file, a folder, a dict or a `Config`, or a list of those.
        database: A DuckDB file or connection; a PostgreSQL URL or connection; a SparkSession;
            a Parquet or CSV file, or a folder of them; or a mapping of
            asset keys to such files or to DataFrames.
        schema: The schema of assets whose key has a single part.
        now: The time of the run, in UTC unless it has a zone. By default, the clock's.
        select: Run only these: `ASSET`, `CHECK`, `ASSET:CHECK` or `tag:TAG`, with `*` as a wildcard.
        defaults: Options for every check that they apply to.
        hide_values: Treat every column as sensitive.
        skip_unsupported: Leave out, and list, unknown tests, unknown macros and tests with a `fail_calc`.
        dbt_vars: Values for `var()`, over those of dbt_project.yml.
        dbt_target: The name of dbt's target, if not the profile's default.
        baseline: Earlier reports, their JSON files or folders of those, for the checks that learn from history.
        lock_wait: Seconds to wait for a DuckDB file that another process is writing.
        query_timeout: Seconds after which a query is stopped, and its checks are errors.

    Raises:
        ConfigError: The config is wrong.
        UsageError: Another argument is wrong.
        DatabaseError: The database cannot be opened.
    """
    with ExitStack() as stack:
        # A config is checked before the database is opened, unless it has a pattern to match against its tables.
        engine = cache(lambda: stack.enter_context(connect(database, lock_wait, query_timeout)))
        settings = Settings(defaults, hide_values, skip_unsupported, dbt_vars, dbt_target, schema, instant(now))
        suite = load_suite(config, replace(settings, list_assets=lambda pattern: asset_keys(engine(), schema, pattern)))
        checks = suite.selected([select] if isinstance(select, str) else select)
        history = history_from(baseline, settings.now)
        planner: Planner[Check] = Planner(engine())
        results = run(
            checks,
            suite.catalog(engine(), lambda key: Location.of_key(key, schema), settings.now),
            planner,
            history=history,
        )
    return Report(results, suite.not_run, queries_of(planner))


def asset_keys(engine: Engine, schema: str | None, pattern: str = "") -> list[str]:
    """Every table as an asset key. Those of the default schema go without it, unless the pattern has one."""
    default = None if "/" in pattern else schema or engine.default_schema()
    return [found.table if found.schema == default else f"{found.schema}/{found.table}" for found in engine.tables()]


def instant(now: datetime | str | None) -> datetime:
    if now is None:
        return datetime.now(UTC)
    try:
        moment = now if isinstance(now, datetime) else isoparse(str(now))
    except ValueError:
        raise UsageError(f"'{now}' is not an ISO time, such as 2024-03-15T15:00:00Z") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
