"""The reference suite on 1.2 million rows in a PostgreSQL server with default settings."""

from functools import partial

import duckdb
import psycopg

from benchmarks import soda
from benchmarks.versus_soda import compare
from benchmarks.workloads import HOME, REFERENCE_SUITE, reference
from dq_checks import run_checks
from tests.postgres_server import postgres_server


def load(url: str) -> None:
    with (
        duckdb.connect(reference(0.2).database, read_only=True) as source,
        psycopg.connect(url, autocommit=True) as target,
    ):
        for table in ("lineitem", "orders"):
            file = HOME / f"{table}.csv"
            source.table(table).to_csv(str(file), header=False)
            columns = ", ".join(f"{name} {type}" for name, type, *_ in source.execute(f"describe {table}").fetchall())
            target.execute(f"create table {table} ({columns})")
            with target.cursor().copy(f"copy {table} from stdin csv") as copy:
                copy.write(file.read_bytes())
            file.unlink()
        target.execute("vacuum analyze")


def postgres() -> str:
    with postgres_server() as (url, _):
        load(url)
        parts = psycopg.conninfo.conninfo_to_dict(url)
        connection = {name: parts[name] for name in ("host", "user", "password")} | {
            "port": int(parts["port"]),
            "database": "postgres",
        }
        files = soda.write_contract(
            REFERENCE_SUITE, {"type": "postgres", "connection": connection}, "postgres/public", HOME
        )
        return compare(partial(run_checks, REFERENCE_SUITE, url), partial(soda.verdicts, *files), rounds=3)


BENCHMARKS = {"postgres": postgres}
