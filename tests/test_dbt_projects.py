"""What dbt takes from the rest of a project: the models' code, its macros and dbt_project.yml."""

import pytest

from dq_checks import ConfigError, run_checks
from dq_checks.config import load_suite

TESTED = "columns: [{name: x, tests: [not_null]}]"
PROFILE = "shop: {target: dev, outputs: {dev: {type: duckdb, schema: ann}}}"


@pytest.fixture
def project(write, tmp_path):
    """The model `a` has a test, and so has `other`, so that the config is never empty."""

    def make(files=None, settings="", model=TESTED):
        write(f"name: shop\nprofile: shop\n{settings}", "dbt_project.yml")
        write(PROFILE, "profiles.yml")
        write(f"models: [{{name: other, {TESTED}}}, {{name: a, {model}}}]", "models/schema.yml")
        for name, text in (files or {}).items():
            write(text, name)
        return tmp_path

    return make


def checks_of_a(folder):
    return [check for check in load_suite(folder).checks if check.asset != "other"]


def table_of_a(folder):
    suite = load_suite(folder)
    return next((str(suite.assets[check.asset].built_at) for check in suite.checks if check.asset != "other"), None)


@pytest.mark.parametrize(
    ("code", "table"),
    [
        ("{{ config(enabled=false) }}", None),
        ("{{ config(enabled=var('use', false)) }}", None),
        ("{% if target.name == 'dev' %}{% do config(enabled=false) %}{% endif %}", None),
        ("{# {{ config(enabled=false) }} #}", "ann.a"),
        ("{% if target.name == 'ci' %}{{ config(enabled=false) }}{% endif %}", "ann.a"),
        ("{% if my_macro() %}{{ config(enabled=false) }}{% endif %}", "ann.a"),
        ("{% for n in [] %}{{ config(enabled=false) }}{% endfor %}", "ann.a"),
        ("{{ config(meta=dict(enabled=false), post_hook=grant(this)) }}", "ann.a"),
        ("{{ config({'schema': 'marts', 'alias': 'b'}) }}", "ann_marts.b"),
        ("{% set name = var('name', 'b') %}{{ config(alias=name ~ 2) }}", "ann.b2"),
        ("{% if false %}{% elif true %}{{ config(alias='b') }}{% else %}{{ config(alias='c') }}{% endif %}", "ann.b"),
    ],
)
def test_the_config_in_a_models_sql(project, code, table):
    assert table_of_a(project({"models/a.sql": f"{code} select {{{{ dbt_utils.star(ref('b')) }}}}"})) == table


def macro(what, body):
    return {"macros/m.sql": f"{{% macro generate_{what}_name(custom, node=none) -%}}\n {body} \n{{%- endmacro %}}"}


IN_MARTS = "models: {shop: {a: {+schema: marts}}}"
FOR_ENV = macro("schema", "{{ generate_schema_name_for_env(custom, node) }}")


@pytest.mark.parametrize(
    ("files", "settings", "table"),
    [
        ({"models/a.sql": "{{ config(enabled=var('use', true)) }}"}, "models: {shop: {a: {+enabled: false}}}", "ann.a"),
        (
            {"models/a.sql": "{{ config(materialized=pick()) }}"},
            "models: {shop: {a: {+materialized: ephemeral}}}",
            "ann.a",
        ),
        ({"models/a.sql": "", "models/old/a.sql": "{{ config(enabled=false, alias='old') }}"}, "", "ann.a"),
        ({"models/a.py": "def model(dbt, _):\n    dbt.config(alias='b')"}, "", "ann.b"),
        ({"snapshots/all.sql": "{% snapshot a %}{{ config(target_schema='s') }}{% endsnapshot %}"}, "", "s.a"),
        (FOR_ENV, IN_MARTS, "ann.a"),
        (FOR_ENV | {"profiles.yml": PROFILE.replace("dev", "prod")}, IN_MARTS, "marts.a"),
        (macro("schema", "{{ (custom or 'all') | trim }}_{{ target.name }}"), IN_MARTS, "marts_dev.a"),
        (macro("schema", "{{ return(custom) }}"), IN_MARTS, "marts.a"),
        (macro("alias", "{{ custom or node.name ~ '_' ~ node.resource_type }}"), "", "ann.a_model"),
    ],
)
def test_where_a_model_is_built(project, files, settings, table):
    assert table_of_a(project(files, settings)) == table


@pytest.mark.parametrize(("setting", "status"), [("", "error"), ("table: ann.a, ", "pass")])
def test_a_table_that_only_dbt_could_name_is_not_guessed(project, db, setting, status):
    db.execute("create schema ann; create table ann.a as select 1 x")
    folder = project({"models/a.sql": "{{ config(alias=pick()) }}"}, model=setting + TESTED)
    assert run_checks(folder, db, select="a").results[0].status == status


def test_a_source_and_a_model_under_one_key(project):
    source = "sources: [{name: marts, schema: raw, tables: [{name: a, %s}]}]"
    assert table_of_a(project({"models/_sources.yml": source % ""}, IN_MARTS)) == "ann_marts.a"
    with pytest.raises(ConfigError, match=r"raw\.a and ann_marts\.a both have the key marts/a"):
        load_suite(project({"models/_sources.yml": source % TESTED}, IN_MARTS))


def test_tags_add_up(project):
    model = "config: {tags: model}, columns: [{name: x, config: {tags: [column]}, tests: [unique: {tags: [own]}]}]"
    settings = "models: {+tags: folder}\ndata_tests: {+tags: [all], shop: {+tags: [shop]}}"
    (check,) = checks_of_a(project({"models/a.sql": "{{ config(tags='code') }}"}, settings, model))
    assert set(check.options.tags) == {"model", "column", "own", "folder", "all", "shop", "code"}


def test_the_project_can_configure_one_test_by_dbts_name_for_it(project):
    tests = "not_null, unique, unique: {name: mine}, dbt_utils.accepted_range: {min_value: 0, config: {where: x > 1}}"
    names = ("not_null_a_x", "mine", "dbt_utils_accepted_range_a_x__0")
    settings = f"data_tests: {{+severity: warn, shop: {{{', '.join(f'{n}: {{+severity: error}}' for n in names)}}}}}"
    checks = checks_of_a(project({}, settings, f"columns: [{{name: x, tests: [{tests}]}}]"))
    assert [check.options.severity for check in checks] == ["error", "warn", "error", "error"]


def test_a_test_that_the_project_replaces_for_dispatch_is_refused(project):
    with pytest.raises(ConfigError, match="'not_null' is a macro of the project"):
        load_suite(project({"macros/m.sql": "{% macro default__test_not_null(model, column_name) %}{% endmacro %}"}))


def test_what_is_left_out_is_listed(project):
    files = {
        ".dbtignore": "old/",
        "models/old/schema.yml": f"models: [{{name: gone, {TESTED}}}]",
        "models/b.sql": "{{ config(materialized='ephemeral') }}",
        "dbt_packages/ads/dbt_project.yml": "name: ads",
        "dbt_packages/ads/models/schema.yml": f"models: [{{name: clicks, {TESTED}}}]",
    }
    suite = load_suite(
        project(files, model="""columns: [{name: x, tests: [relationships: {to: ref('b'), field: x}]}]""")
    )
    assert [check.asset for check in suite.checks] == ["other"]
    assert [item.message for item in suite.not_run] == [
        "a file that .dbtignore lists",
        "a test that reads an ephemeral model, which has no table",
        "a package's tests",
    ]


def test_a_table_may_be_named_as_in_sql(write, db):
    db.execute('create schema raw; create table raw."X y" as select 1 x; create table raw.b as select 2 x')
    tests = "columns: [{name: x, tests: [relationships: {to: raw.b, field: x}]}]"
    config = write(f"""sources: [{{name: raw, tables: [{{name: a, identifier: '"X y"', {tests}}}]}}]""")
    assert run_checks(config, db).results[0].failures == 1


def test_a_table_keeps_its_sources_filter_but_not_its_field_beside_a_query(write):
    suite = load_suite(
        write("""
sources:
- name: s
  loaded_at_field: x
  freshness: {warn_after: {count: 2, period: hour}, filter: x > y}
  tables: [{name: a, freshness: {filter: null}}, {name: b, loaded_at_query: select now()}]
""")
    )
    assert ([check.options.where for check in suite.checks], len(suite.not_run)) == (["x > y"], 1)


def test_dbtignore_does_not_hide_a_config_that_is_not_dbts(project):
    folder = project({".dbtignore": "checks/", "checks/own.yml": "assets: [{name: b, checks: [profile]}]"})
    assert sorted(check.asset for check in checks_of_a(folder)) == ["a", "b"]


def test_a_wrong_pattern_in_dbtignore_is_refused(project):
    with pytest.raises(ConfigError, match=r"\.dbtignore: Invalid git pattern"):
        load_suite(project({".dbtignore": "old\\"}))
