"""Profiling without Dagster."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from dq_checks.api import asset_keys, run_checks
from dq_checks.config import ConfigSource
from dq_checks.engines.opening import connect
from dq_checks.errors import UsageError

if TYPE_CHECKING:
    import pandas as pd

_NAME = "dq_checks_profile"


@dataclass(frozen=True)
class Profile:
    tables: Mapping[str, Mapping[str, Any]]
    """By asset key: the table's metrics and, under `columns`, those of each column."""

    def to_pandas(self) -> "pd.DataFrame":
        """One row for each column, indexed by table and column. Values keep their Python types, and so their digits."""
        import pandas as pd

        rows = {
            (key, name): metrics for key, table in self.tables.items() for name, metrics in table["columns"].items()
        }
        index = pd.MultiIndex.from_tuples(list(rows), names=["table", "column"])
        return pd.DataFrame(list(rows.values()), index=index, dtype=object).drop(columns="name")


def profile(
    database: Any,
    assets: str | Iterable[str] = (),
    *,
    config: ConfigSource = (),
    schema: str | None = None,
    **settings: Any,
) -> Profile:
    """Measures every metric of some tables, exactly.

    Args:
        database: Anything that `run_checks` takes.
        assets: The keys of the tables. By default, all of them.
        config: A config that says where tables are and which columns are sensitive. Its checks are not run.
        schema: The schema of assets whose key has a single part.
        settings: Passed on to `run_checks`, such as `hide_values`.
    """
    with connect(database) as engine:
        keys = [assets] if isinstance(assets, str) else list(assets) or asset_keys(engine, schema)
        if not keys:
            raise UsageError("there is no table to profile")
        wanted = {"assets": [{"name": keys, "checks": [{"profile": {"name": _NAME}}]}]}
        configs = [*(config if isinstance(config, list | tuple) else [config]), wanted]
        results = run_checks(configs, engine, schema=schema, select=_NAME, **settings).results
    for result in results:
        if result.status == "error":
            raise UsageError(f"{result.asset}: {result.message}")
    return Profile({result.asset: result.details["profile"] for result in results})
