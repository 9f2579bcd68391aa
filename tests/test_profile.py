import json
import statistics
from datetime import date
from decimal import Decimal

import pandas as pd
import pytest

from dq_checks import profile, run_checks
from dq_checks.report.json import profile_to_json


def column(db, values):
    db.execute(f"create or replace table t as select unnest({values}) x")
    found = profile(db, "t")
    json.loads(profile_to_json(found))
    return found.tables["t"]["columns"]["x"]


def has(metrics, **expected):
    assert {name: metrics[name] for name in expected} == expected


def test_numbers(db):
    metrics = column(db, "[-1, 0, 2, 2, 7, null]")
    has(metrics, total=6, nulls=1, valids=5, distinct=4, distinct_p=0.8, duplicates=2, non_duplicates=3, zeros=1)
    has(metrics, negatives=1, positives_p=0.5, min=-1, max=7, sum=10, avg=2, p5=-0.8, p50=2, p95=6)
    has(
        metrics,
        stddev=pytest.approx(statistics.stdev([-1, 0, 2, 2, 7])),
        topk={"values": [2, -1, 0, 7], "counts": [2, 1, 1, 1]},
    )
    assert metrics["histogram"]["counts"] == [1, 1, 0, 2, 0, 0, 0, 0, 1]


def test_text(db):
    metrics = column(db, "['', 'été', 'été', null]")
    has(metrics, type="string", zero_length=1, non_zero_length_p=0.5, min=0, max_length=3, avg=2)
    has(metrics, topk={"values": ["été", ""], "counts": [2, 1]})


def test_awkward_values(db):
    has(column(db, "['1', 'nan', 'inf', '3']::double[]"), invalids=2, valids=2, distinct=2, max=3, avg=2)
    has(column(db, f"[{2**127 - 1}, {2**127 - 2}]::hugeint[]"), sum=2**128 - 3, min=2**127 - 2, distinct=2)
    has(column(db, "[-1e308, 1e308]"), stddev=None, max=1e308)
    has(column(db, "[0.10, 0.25]"), sum=Decimal("0.35"), p50=0.175)
    has(column(db, "[true, true, false]"), trues=2, falses=1, distinct=2)
    has(column(db, "[date '2024-01-01', date '2025-01-01']"), type="datetime", min=date(2024, 1, 1))
    has(column(db, "[null]::int[]"), nulls_p=1, distinct_p=None, avg=None, histogram=None)
    has(column(db, "[]::text[]"), total=0, nulls_p=None, topk={"values": [], "counts": []})
    has(column(db, "[{'a': [1]}, null]"), type="other", nulls=1)


@pytest.mark.parametrize("type", ["bigint", "double", "decimal(12, 3)", "text", "date", "timestamptz"])
def test_a_large_table_agrees_with_pandas(db, type):
    value = "(hash(range) % 90000)::int"
    value = f"date '1900-01-01' + {value}" if type in ("date", "timestamptz") else value
    db.execute(f"set timezone = 'UTC'; create table t as select ({value})::{type} x, range % 2 y from range(70000)")
    table, frame = profile(db).tables["t"], db.table("t").df()
    metrics, counts = table["columns"]["x"], frame.x.value_counts()
    has(metrics, distinct=len(counts), duplicates=counts[counts > 1].sum())
    assert table["duplicate_rows"] == frame.duplicated(keep=False).sum()
    assert sum(metrics["histogram"]["counts"]) == 70000
    if "p25" in metrics:
        assert metrics["p25"] == frame.x.quantile(0.25)
        edges = list(map(float, metrics["histogram"]["bin_edges"]))
        assert metrics["histogram"]["counts"][3] == frame.x.between(edges[3], edges[4], inclusive="left").sum()
    if "topk" in metrics:
        assert metrics["topk"]["counts"] == list(counts[:50])


def test_sensitive_columns_give_no_values(db):
    db.execute("create table t as select 'planted' email, 987654321 n from range(2)")
    config = {"assets": [{"name": "t", "columns": [{"name": "n", "sensitive": True}]}]}
    found = profile(db, config=config)
    assert "planted" not in repr(found)
    assert "98765" not in repr(found)
    assert found.to_pandas().loc[("t", "n"), "duplicates"] == 2


def test_frames_and_files(db, tmp_path):
    frame = pd.DataFrame({"x": [1, None]})
    frame.to_csv(tmp_path / "a b.csv")
    db.from_df(frame).to_parquet(str(tmp_path / "p.parquet"))
    data = {"frame": frame, "raw/text": tmp_path / "a b.csv", "p": str(tmp_path / "p.parquet")}
    config = {"assets": [{"pattern": "*", "columns": [{"name": "x", "checks": [{"metric": "nulls", "eq": 1}]}]}]}
    assert {r.asset: r.status for r in run_checks(config, data).results} == dict.fromkeys(data, "pass")
    assert list(profile(tmp_path).tables) == ["a b", "p"]


def test_a_metric_is_computed_alone(db):
    db.execute("create table t as select 1 x, 2 y")
    report = run_checks(
        {"assets": [{"name": "t", "columns": [{"name": "x", "checks": [{"metric": "nulls", "lte": 5}]}]}]}, db
    )
    assert not any(word in query.sql for query in report.queries for word in ('"y"', "DISTINCT", "quantile"))
