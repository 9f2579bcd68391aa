import pytest

from dq_checks import run_checks

KINDS = """
kinds:
  money:
    parameters: {most: 10}
    check: {expect_column_values_to_be_between: {min_value: 0, max_value: "{{ most * 2 }}", severity: warn}}
  few:
    parameters: [most]
    check:
      expect_query_value_to_be_between: {query: "select count({{ column_name }}) from {table}", max_value: "{{ most }}"}
  loop: {check: loop}
"""


def verdicts(config, db):
    return {f"{result.asset}:{result.check}": result.status for result in run_checks(config, db).results}


def test_a_kind_with_parameters_can_be_used_from_another_file(db, write):
    db.execute("create table t as select 15 a, 15 b")
    uses = "assets:\n- name: t\n  columns:\n  - {name: a, checks: [money, {few: {most: 0}}]}\n"
    uses += "  checks: [{money: {column_name: b, most: 7, severity: error}}]"
    assert verdicts([write(uses), write(KINDS, "kinds.yml")], db) == {
        "t:a_money": "pass",
        "t:a_few": "fail",
        "t:b_money": "fail",
    }


@pytest.mark.parametrize(
    ("entry", "cause"),
    [("few", "few needs 'most'"), ("{money: {mots: 1}}", "did you mean 'most'?"), ("loop", "defined by itself")],
)
def test_a_wrong_use_is_refused(problems, entry, cause):
    assert cause in problems(f"{KINDS}assets: [{{name: t, columns: [{{name: a, checks: [{entry}]}}]}}]")[0][1]


def test_one_rule_for_lists_of_assets_and_columns(db, write):
    db.execute("create table t as select 1 a, null::int b; create table u as select 1 a, 1 b")
    config = write("assets: [{name: [t, u], columns: [{name: [a, b], checks: [not_null]}]}]")
    assert list(verdicts(config, db).values()) == ["pass", "fail", "pass", "pass"]


def test_one_rule_for_patterns_of_assets_and_columns(db, write):
    db.execute("create table stg_a as select 1 a_id, null::int b_ID, null::int old_id, null::int other")
    db.execute(
        "create table stg_b as select 1 a_id; create table stg_c as select 1 x; create table stg_z as select 1 x"
    )
    config = write(
        "assets: [{pattern: stg_*, exclude: '*z', columns: [{pattern: '*_id', exclude: old*, checks: [not_null]}]}]"
    )
    results = run_checks(config, db).results
    assert [(result.asset, result.check, result.status) for result in results] == [
        ("stg_a", "each_id_not_null", "fail"),
        ("stg_b", "each_id_not_null", "pass"),
        ("stg_c", "each_id_not_null", "error"),
    ]
    assert results[0].message == "1 of 2 columns did not pass: b_ID"


def test_a_pattern_that_matches_no_asset_is_refused(problems):
    text = "assets: [{pattern: x*, columns: [{name: a, checks: [unique]}]}]"
    assert problems(text, list_assets=lambda pattern: ["a"]) == [(1, "the pattern 'x*' matches no asset")]
