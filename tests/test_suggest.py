from typer.testing import CliRunner

from benchmarks.suggestions import FAULTS, halves, verdicts
from dq_checks import run_checks, suggest
from dq_checks.cli import app
from dq_checks.config import load_suite


def test_what_is_suggested_passes_and_hides_sensitive_values(db, write):
    db.execute("""
        create table customers as select range id, 'planted' || range || '@example.org' email from range(30);
        create table orders as select range order_id, range % 30 customer_id, ['NO', 'a: #b', 'x
y'][1 + range % 3] "the status", 1 + range % 3 as month, timestamp '2024-03-15' - to_hours(range) created, range / 7 amount from range(90)
    """)
    text = suggest(db, now="2024-03-15")
    config = write(text)
    assert run_checks(config, db, now="2024-03-15").counts.keys() == {"pass"}
    names = {check.name for check in load_suite(config).checks}
    assert {
        "email_is_email",
        "customer_id_references_customers",
        "the_status_accepted_values",
        "created_recent",
    } <= names
    assert {"order_id_unique", "duplicate_rows", "schema_matches", "amount_between", "month_between"} <= names
    assert "planted" not in text
    assert "created_recent" not in {check.name for check in load_suite(write(suggest(db, now="2025-01-01"))).checks}


def test_a_file_is_never_overwritten(tmp_path, write):
    existing, data = write("mine"), write("x\n1\n", "t.csv")
    assert CliRunner().invoke(app, ["suggest", "--database", str(data), "--output", str(existing)]).exit_code == 2
    assert existing.read_text() == "mine"


def test_half_a_year_of_flights_holds_for_the_rest_and_catches_faults(db, write):
    first, rest = halves()
    config = write(suggest({"flights": first}))
    clean = verdicts(config, db, rest)
    assert sum(clean.values()) / len(clean) >= 0.95
    for fault in list(FAULTS.values())[:9:2]:
        assert any(clean[name] and not held for name, held in verdicts(config, db, rest, fault).items()), fault
