from decimal import Decimal

import pytest
from case_table import CASES, NOW, REQUIRED_CASES, UNSUPPORTED, select_rows

from dq_checks import run_checks
from dq_checks.expectations import FAMILIES, KINDS, find_kind


def comparable(value):
    return pytest.approx(float(value), nan_ok=True) if isinstance(value, float | Decimal) else value


@pytest.mark.parametrize("case", CASES, ids=str)
def test_case(case, warehouse):
    for name, (columns, rows) in case.tables.items():
        warehouse.create(name, select_rows(columns, rows, warehouse.dialect))

    (result,) = run_checks(case.config(), warehouse.database, now=NOW).results

    if str(case) in UNSUPPORTED[warehouse.dialect] and result.status == "error":
        assert "is not supported on" in result.message
        return
    expected = case.expected_on(warehouse.dialect)
    assert {field: comparable(getattr(result, field)) for field in expected} == expected, result.message
    if result.sql:
        assert len(warehouse.rows(result.sql)) >= len(result.sample)
        assert result.sample or not (result.rows_failed or result.groups_failed)


def test_every_kind_has_a_passing_a_failing_a_null_and_an_empty_case():
    families = {family.__name__ for family in FAMILIES}
    missing = {
        name: REQUIRED_CASES - {case.title for case in CASES if find_kind(case.kind) is kind}
        for name, kind in KINDS.items()
        if kind.__module__ in families
    }
    assert {name: titles for name, titles in missing.items() if titles} == {}
