import pytest

from dq_checks import ConfigError, run_checks
from dq_checks.config import Settings, load_suite

MODEL = "models:\n- name: t\n  columns:\n  - name: x\n    tests:\n    - "


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("models:\n- name: t\n  test: [unique]", "did you mean 'tests'?"),
        ("models:\n- name: t\n  colums: []", "did you mean 'columns'?"),
        ("models:\n- name: t\n  columns:\n  - name: x\n    data-tests: [unique]", "did you mean 'data_tests'?"),
        ("models:\n- name: t\n  columns:\n  - name: x\n    rules: [unique]", "would not run"),
        ("models:\n- name: t\n  columns:\n  - name: x\n    unique: true", "must be an entry"),
        ("models:\n- name: t\n  config: {tests: [unique]}", "would not run"),
        ("model:\n- name: t", "did you mean 'models'?"),
        ("sources:\n- name: s\n  table: []", "did you mean 'tables'?"),
        (
            "sources:\n- name: s\n  tables:\n  - {name: t, loaded_at_field: x, freshness: {warn_aftr: {count: 1}}}",
            "warn_after",
        ),
        (MODEL + "not_null: {where: {{ var('x') }} }", "must be put in quotes"),
        (MODEL + "not_null: {where: \"{{ var('x') }}\"}", "the var 'x' is not set"),
        (MODEL + "not_null: {where: \"{{ env_var('DQ_UNSET') }}\"}", "'DQ_UNSET' is not set"),
        (MODEL + "not_null: {where: '{{ target.name }}'}", "pass --target"),
        (MODEL + "not_null: {where: \"{{ ''.__class__.__mro__ }}\"}", "cannot render"),
        (MODEL + "not_null: {where: '{{ 9 ** (9 ** 9) }}'}", "too large"),
    ],
)
def test_refused(problems, text, cause):
    assert cause in problems(text)[0][1]


def test_all_that_is_unsupported_is_refused_together_or_skipped(problems, write):
    entries = [
        "elementary.volume_anomalies",
        "not_null: {where: '{{ my_macro() }}'}",
        "unique: {config: {fail_calc: sum(n)}}",
    ]
    text = MODEL + "\n    - ".join([*entries, "not_null: {fail_calc: count(*)}", "mine: {config: {enabled: false}}"])
    assert [line for line, _ in problems(text)] == [6, 7, 8]
    suite = load_suite(write(text), Settings(skip_unsupported=True))
    assert ([check.name for check in suite.checks], [item.line for item in suite.not_run]) == (
        ["x_not_null"],
        [6, 7, 8],
    )


def test_templates_use_the_runs_clock_and_leave_names_alone(db, write):
    db.execute("create table t as select date '2024-03-14' x")
    yesterday = "{{ modules.datetime.date.today() - modules.datetime.timedelta(1) }}"
    config = write(MODEL + f"dbt_utils.at_least_one: {{where: \"x = '{yesterday}'\", description: '{{{{ doc(1) }}}}'}}")
    results = [run_checks(config, db, now=now).results[0] for now in ("2024-03-15T23:00Z", "2024-03-16")]
    assert [result.status for result in results] == ["pass", "fail"]
    assert {result.check for result in results} == {"x_at_least_one_where_x_is"}


def test_vars_and_environment_variables(db, write, monkeypatch):
    monkeypatch.setenv("DQ_LIMIT", "3")
    db.execute("create table t as select 4 x")
    entry = "dbt_utils.accepted_range: {min_value: var('low'), max_value: \"{{ env_var('DQ_LIMIT') | as_number }}\"}"
    (result,) = run_checks(write(MODEL + entry), db, dbt_vars={"low": 1}).results
    assert result.message == "x is not between 1 and 3 in 1 of 1 row"


def test_a_referenced_model_may_be_used_in_sql(db, write):
    db.execute("create table t as select 4 x; create table u as select 3 y")
    entry = "dbt_utils.expression_is_true: {expression: \"in (select y from {{ ref('u') }})\"}"
    assert load_suite(write(MODEL + entry)).checks[0].others == ["u"]
    assert run_checks(write(MODEL + entry), db).results[0].status == "fail"


@pytest.mark.parametrize(("hours", "status"), [(1, "pass"), (3, "warn"), (30, "fail")])
def test_freshness_has_two_levels(db, write, hours, status):
    db.execute(f"create schema s; create table s.t as select timestamp '2024-03-15' - interval {hours} hour x")
    config = write("""
sources:
- name: s
  loaded_at_field: x
  freshness: {warn_after: {count: 2, period: hour}, error_after: {count: 9, period: day}}
  tables: [{name: t, freshness: {error_after: {count: 1, period: day}}}]
""")
    assert run_checks(config, db, now="2024-03-15").results[0].status == status


def test_a_key_can_be_set_in_meta(write):
    suite = load_suite(
        write("models:\n- {name: t, meta: {dagster: {asset_key: [a, b]}}, tests: [{unique: {column_name: x}}]}")
    )
    assert (suite.checks[0].asset, str(suite.assets["a/b"].built_at)) == ("a/b", "t")


@pytest.mark.parametrize(
    "text",
    [
        "- {name: u, checks: [unique]}",
        "name: u\ncolumns: [{name: x, checks: [unique]}]",
        "asset: {name: u, checks: [unique]}",
        "models: {u: {tests: [unique]}}",
        "models: [{name: u, fields: [{name: x, tests: [unique]}]}]",
        "models: [{name: u, config: {columns: [{name: x, tests: [unique]}]}}]",
        "models: [{name: u, columns: [{name: x, config: {tests: [unique]}}]}]",
        "models: [{name: u, columns: [{name: x, test: &shared [unique]}]}]",
        "models: [{name: u, versions: [{v: 1, columns: [{nmae: x, tests: [unique]}]}]}]",
        "sources: [{name: s, columns: [{name: x, tests: [unique]}]}]",
        "assets: [{name: u, identifier: v, columns: [{name: x, checks: [unique]}]}]",
    ],
)
def test_nothing_is_dropped_beside_a_good_file(write, text):
    write(MODEL + "unique", "good.yml")
    with pytest.raises(ConfigError, match=r"slip\.yml:\d"):
        load_suite(write(text, "slip.yml").parent)


@pytest.mark.parametrize(
    "text",
    [
        "key_tests: &key [unique]\nmodels: [{name: t, columns: [{name: x, tests: *key}]}]",
        "shared: [&x {name: x, tests: [unique]}]\nmodels: [{name: t, columns: [*x]}]",
        "models: [{name: t, versions: [], columns: [{name: x, tests: [unique]}]}]",
    ],
)
def test_accepted(write, text):
    assert [check.name for check in load_suite(write(text)).checks] == ["x_unique"]


def test_a_var_may_name_the_model_of_a_ref(write):
    config = write(MODEL + "relationships: {to: \"ref(var('parent'))\", field: x}")
    assert load_suite(config, Settings(dbt_vars={"parent": "u"})).checks[0].others == ["u"]


@pytest.mark.parametrize(
    "entry",
    [
        'not_null: {severity: "{{ SECRET }}"}',
        'not_null: {timezone: "{{ SECRET }}"}',
        'not_null: {fail_calc: "{{ SECRET }}"}',
        'not_null: {where: "{{ dict()[SECRET] }}"}',
        'not_null: {where: "{{ var(SECRET) }}"}',
        'not_null: {where: "{{ modules.datetime.date.fromisoformat(SECRET) }}"}',
        'relationships: {to: "{{ SECRET }}", field: x}',
    ],
)
def test_no_refusal_shows_an_environment_variable(problems, monkeypatch, entry):
    monkeypatch.setenv("DQ_SECRET", "Hunter\\2")
    ((_, message),) = problems(MODEL + entry.replace("SECRET", "env_var('DQ_SECRET')"), known_assets=["t"])
    assert "<hidden>" in message
    assert "hunter" not in message.lower()


@pytest.mark.parametrize(
    ("template", "rendered"),
    [
        ("x in ({% for n in range(3) %}{{ n }}{{ ', ' if not loop.last }}{% endfor %})", "x in (0, 1, 2)"),
        ("x = '{{ ['a', 'b'] | map('upper') | join('-') ~ '7'.zfill(2) ~ '%02d' % 3 }}'", "x = 'A-B0703'"),
        ("x < {{ 2 ** 31 - 1 }}", "x < 2147483647"),
    ],
)
def test_ordinary_templates_are_within_the_limits(write, template, rendered):
    assert load_suite(write(f'{MODEL}not_null: {{where: "{template}"}}')).checks[0].options.where == rendered


@pytest.mark.parametrize("text", ["!!set {vars: {a: 1}}", "vars: {a: !!bool maybe}", "vars: {a: 2024-02-30}"])
def test_vars_that_cannot_be_read_are_refused(write, problems, text):
    write(text, "dbt_project.yml")
    assert "cannot read the vars" in problems(MODEL + "unique")[0][1]
