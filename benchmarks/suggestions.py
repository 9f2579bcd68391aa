"""How brittle suggested checks are: made from January to June of the flights, and run on the rest of the year."""

from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import pandas as pd

from dq_checks import run_checks, suggest
from examples.flights.data import read_table

FAULTS = {
    "carrier turned NULL": "select * replace (null::text as carrier) from rest",
    "arr_delay turned NULL": "select * replace (null::double as arr_delay) from rest",
    "a day loaded twice": "from rest union all from rest where month = 7 and day = 1",
    "a tailnum in five turned NULL": "select * replace (if(flight % 5 = 0, null, tailnum) as tailnum) from rest",
    "miles turned kilometres": "select * replace ((distance * 1.609)::bigint as distance) from rest",
    "minutes turned hours": "select * replace (air_time / 60 as air_time) from rest",
    "minutes turned seconds": "select * replace (dep_delay * 60 as dep_delay) from rest",
    "a new origin": "select * replace (if(flight = 1, 'HPN', origin) as origin) from rest",
    "a new carrier": "select * replace (if(flight = 1, 'ZZ', carrier) as carrier) from rest",
    "a new destination": "select * replace (if(flight = 1, 'ZZZ', dest) as dest) from rest",
}


def halves() -> tuple[pd.DataFrame, pd.DataFrame]:
    flights = read_table("flights")
    return flights[flights.month <= 6], flights[flights.month > 6]


def verdicts(
    config: Path, connection: duckdb.DuckDBPyConnection, rest: pd.DataFrame, fault: str = "from rest"
) -> dict[str, bool]:
    connection.register("rest", rest)
    connection.execute(f"create or replace table flights as {fault}")
    return {result.check: result.status == "pass" for result in run_checks(config, connection).results}


def suggestions() -> str:
    with duckdb.connect() as connection, TemporaryDirectory() as folder:
        first, rest = halves()
        config = Path(folder, "suggested.yml")
        config.write_text(suggest({"flights": first}))
        clean = verdicts(config, connection, rest)
        missed = [
            name
            for name, fault in FAULTS.items()
            if not any(clean[check] and not held for check, held in verdicts(config, connection, rest, fault).items())
        ]
    broken = [check for check, held in clean.items() if not held]
    holding = f"{sum(clean.values())} of {len(clean)} hold (not {broken})"
    return f"{holding}; {len(FAULTS) - len(missed)} of {len(FAULTS)} faults caught (not {missed})"


BENCHMARKS = {"suggestions": suggestions}
