from decimal import Decimal

import pytest
from case_table import CASES, NOW, REQUIRED_CASES, select_rows

from dq_checks import run_checks
from dq_checks.expectations import FAMILIES, KINDS, find_kind


def comparable(value):
    return pytest.approx(float(value), nan_ok=True) if isinstance(value, float | Decimal) else value


@pytest.mark.parametrize("case", CASES, ids=str)
def test_case(case, db):
    for name, (columns, rows) in case.tables.items():
        db.execute(f"create table {name} as {select_rows(columns, rows)}")

    (result,) = run_checks(case.config(), db, now=NOW).results

    assert {field: comparable(getattr(result, field)) for field in case.expected} == case.expected, result.message
    if result.sql:
        pasted = db.execute(result.sql).fetchall()
        assert len(pasted) >= len(result.sample)
        assert result.sample or not (result.rows_failed or result.groups_failed)


def test_every_kind_has_a_passing_a_failing_a_null_and_an_empty_case():
    families = {family.__name__ for family in FAMILIES}
    missing = {
        name: REQUIRED_CASES - {case.title for case in CASES if find_kind(case.kind) is kind}
        for name, kind in KINDS.items()
        if kind.__module__ in families
    }
    assert {name: titles for name, titles in missing.items() if titles} == {}
