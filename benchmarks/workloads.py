"""Data and suites of different shapes. The data is made once, in .bench/."""

import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import duckdb
import yaml

from benchmarks.timing import BIN

HOME = Path(__file__).parent.parent / ".bench"
REFERENCE_SUITE = Path(__file__).with_name("lineitem.yml")


@dataclass(frozen=True)
class Workload:
    database: Path
    suite: Path
    files: Path | None = None
    """The files that the database's views read, which dq_checks can take directly."""


def tpch_files(scale: float) -> Path:
    folder = HOME / f"tpch-{scale}"
    if not (folder / "orders.parquet").exists():
        options = ["--scale-factor", str(scale), "--tables=lineitem,orders", f"--output-dir={folder}"]
        subprocess.run([BIN / "tpchgen-cli", "parquet", *options], check=True, capture_output=True)
    return folder


def database(name: str, script: Callable[[], str]) -> Path:
    path = HOME / f"{name}.duckdb"
    if not path.exists():
        unfinished = path.with_suffix(".new")
        unfinished.unlink(missing_ok=True)
        with duckdb.connect(unfinished) as connection:
            connection.execute(script())
        unfinished.rename(path)
    return path


def tpch(
    name: str, scale: float, lineitem: str = "create table lineitem as from {}", orders: str = "table"
) -> Workload:
    def script() -> str:
        folder = tpch_files(scale)
        return (
            lineitem.format(f"'{folder}/lineitem.parquet'")
            + f"; create {orders} orders as from '{folder}/orders.parquet'"
        )

    return Workload(database(name, script), REFERENCE_SUITE)


def generated(name: str, script: str, columns: dict[str, list[object]]) -> Workload:
    suite = HOME / f"{name}.yml"
    listed = [{"name": column, "checks": checks} for column, checks in columns.items()]
    suite.write_text(yaml.safe_dump({"assets": [{"name": "t", "columns": listed}]}))
    return Workload(database(name, lambda: script), suite)


def between(kind: str, low: float, high: float) -> dict[str, object]:
    return {f"expect_column_{kind}_to_be_between": {"min_value": low, "max_value": high}}


def reference(scale: float = 1) -> Workload:
    return tpch(f"reference_{scale}".replace(".", "_"), scale)


def dirty() -> Workload:
    """Shuffled, with repeated keys, orphans, NULLs and stray values in about one row of a hundred each."""
    faults = """
        create table lineitem as select * replace (
            if(hash(l_comment, 1) % 100 = 0, l_orderkey + 8, l_orderkey) as l_orderkey,
            if(hash(l_comment, 2) % 100 = 0, 1, l_linenumber) as l_linenumber,
            if(hash(l_comment, 3) % 100 = 0, null, l_partkey) as l_partkey,
            if(hash(l_comment, 4) % 100 = 0, -l_quantity, l_quantity) as l_quantity,
            if(hash(l_comment, 5) % 100 = 0, -l_extendedprice, l_extendedprice) as l_extendedprice,
            if(hash(l_comment, 6) % 100 = 0, 'n/a', l_shipmode) as l_shipmode,
            if(hash(l_comment, 7) % 100 = 0, null, l_shipdate) as l_shipdate,
            if(hash(l_comment, 8) % 100 = 0, '', l_comment) as l_comment
        ) from {} order by hash(l_orderkey, l_linenumber)
    """
    return tpch("dirty", 1, faults)


def small() -> Workload:
    return tpch("small", 0.01, "create table lineitem as from {} limit 2000")


def view() -> Workload:
    return tpch(
        "filtering_view", 1, "create table raw as from {}; create view lineitem as from raw where l_partkey > 10"
    )


def joined_view() -> Workload:
    join = "create view lineitem as select raw.* from raw join parts on l_partkey = p_partkey"
    return tpch(
        "joining_view",
        1,
        f"create table raw as from {{}}; create table parts as select range p_partkey from range(200001); {join}",
    )


def parquet() -> Workload:
    views = tpch("parquet_views", 1, "create view lineitem as from {}", orders="view")
    return Workload(views.database, views.suite, tpch_files(1))


def text_keys() -> Workload:
    script = """
        create table customers as select md5('c' || range)::uuid::text id from range(300000);
        create table t as select md5(range::text)::uuid::text id, md5('c' || hash(range) % 300000)::uuid::text customer,
            ['new', 'paid', 'sent'][1 + (hash(range, 1) % 3)::int] status from range(3000000)
    """
    length = between("value_lengths", 36, 36)
    columns: dict[str, list[object]] = {
        "id": ["not_null", "unique", length],
        "customer": ["not_null", {"relationships": {"to": "customers", "field": "id"}}, length],
        "status": ["not_null", {"accepted_values": {"values": ["new", "paid", "sent"]}}],
    }
    return generated("text_keys", script, columns)


def many_values() -> Workload:
    script = """
        create table t as select (hash(range) % 5000000)::bigint code, hash(range, 1) % 1000000000 / 1000 amount,
            'user-' || hash(range, 2) % 100000000 handle from range(3000000)
    """
    distinct, regex = (
        between("unique_value_count", 1, 10**9),
        {"expect_column_values_to_match_regex": {"regex": "^user-[0-9]+$"}},
    )
    columns: dict[str, list[object]] = {
        "code": ["not_null", distinct, between("values", 0, 5000000)],
        "amount": ["not_null", between("values", 0, 10**6), between("median", 0, 10**6), between("mean", 0, 10**6)],
        "handle": ["not_null", distinct, regex, between("value_lengths", 6, 20)],
    }
    return generated("many_values", script, columns)


def wide() -> Workload:
    names = [f"c{number}" for number in range(200)]
    values = ", ".join(
        f"(hash(range, {n}) % 100000)::{'int' if n % 2 else 'double'} {name}" for n, name in enumerate(names)
    )
    columns: dict[str, list[object]] = {name: ["not_null", between("values", 0, 100000)] for name in names}
    return generated("wide", f"create table t as select {values} from range(500000)", columns)


WORKLOADS = {
    make.__name__: make for make in (reference, dirty, text_keys, many_values, wide, small, view, joined_view, parquet)
}
