"""Raw tables, cleaned tables and reports. None of them knows about the checks."""

import warnings
from collections.abc import Iterator

import dagster as dg
import pandas as pd

from examples.flights.data import read_table

warnings.filterwarnings("ignore", category=dg.BetaWarning)  # about single-run backfills

DAYS = dg.DailyPartitionsDefinition("2013-01-01", "2014-01-01", timezone="America/New_York")
RAW_TABLES = ["airlines", "airports", "planes", "weather", "flights"]


@dg.multi_asset(
    outs={name: dg.AssetOut(key=["raw", name], is_required=False) for name in RAW_TABLES},
    group_name="raw",
    can_subset=True,
)
def raw_tables(context: dg.AssetExecutionContext) -> Iterator[dg.Output]:
    for key in context.selected_asset_keys:
        yield dg.Output(read_table(key.path[-1]), output_name=key.path[-1])


@dg.asset(key=["clean", "flights"], ins={"flights": dg.AssetIn(["raw", "flights"])}, group_name="clean")
def clean_flights(flights: pd.DataFrame) -> pd.DataFrame:
    """The flights that took off."""
    return flights.dropna(subset="dep_time")


@dg.asset(key=["clean", "weather"], ins={"weather": dg.AssetIn(["raw", "weather"])}, group_name="clean")
def clean_weather(weather: pd.DataFrame) -> pd.DataFrame:
    """One reading per airport and local hour. Nobody thought of implausible wind speeds."""
    return weather.drop_duplicates(["origin", "year", "month", "day", "hour"])


@dg.asset(
    key_prefix="report",
    ins={"flights": dg.AssetIn(["clean", "flights"]), "airlines": dg.AssetIn(["raw", "airlines"])},
    group_name="report",
)
def delays_by_airline(flights: pd.DataFrame, airlines: pd.DataFrame) -> pd.DataFrame:
    named = flights.merge(airlines.rename(columns={"name": "airline"}), on="carrier")
    return named.groupby("airline", as_index=False).agg(flights=("flight", "size"), mean_delay=("dep_delay", "mean"))


@dg.asset(
    key_prefix="report",
    ins={"flights": dg.AssetIn(["clean", "flights"]), "weather": dg.AssetIn(["clean", "weather"])},
    group_name="report",
)
def delays_by_wind(flights: pd.DataFrame, weather: pd.DataFrame) -> pd.DataFrame:
    """Held back in the demo, because the weather has a wind of 1,048 mph."""
    joined = flights.merge(weather, on=["origin", "time_hour"])
    joined["wind_mph"] = joined["wind_speed"] // 10 * 10
    return joined.groupby("wind_mph", as_index=False).agg(flights=("flight", "size"), mean_delay=("dep_delay", "mean"))


@dg.asset(
    key=["daily", "flights"],
    ins={"flights": dg.AssetIn(["raw", "flights"])},
    partitions_def=DAYS,
    backfill_policy=dg.BackfillPolicy.single_run(),
    metadata={"partition_expr": "day"},
    group_name="daily",
)
def daily_flights(context: dg.AssetExecutionContext, flights: pd.DataFrame) -> pd.DataFrame:
    """The same flights, with a partition for each day in New York."""
    dated = flights.assign(day=pd.to_datetime(flights[["year", "month", "day"]]))
    return dated[dated["day"].isin(pd.to_datetime(list(context.partition_keys)))]
