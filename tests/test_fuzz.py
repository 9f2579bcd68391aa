"""Whatever is written, the answer is a refusal or a result. DQ_FUZZ_EXAMPLES makes the search longer."""

import os
from contextlib import suppress

import duckdb
import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dq_checks import ConfigError, run_checks
from dq_checks.config import load_suite
from dq_checks.expectations import KINDS

fuzz = settings(
    max_examples=int(os.environ.get("DQ_FUZZ_EXAMPLES", 50)),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

FILES = {
    "dbt_project.yml": """
name: p
profile: p
model-paths: [models]
vars: {low: 1, p: {codes: [a, b]}}
models: {p: {+schema: s, t: {+enabled: true, +alias: t}}}
data_tests: {+severity: warn, p: {+error_if: '>1'}}
""",
    "profiles.yml": "p: {target: dev, outputs: {dev: {type: duckdb, path: a.duckdb, schema: main}}}",
    "models/schema.yml": """
sources:
- name: s
  schema: "{{ target.schema }}"
  loaded_at_field: d
  freshness: {warn_after: {count: 1, period: day}, filter: n > 0}
  tables: [{name: u, identifier: t, config: {freshness: {error_after: {count: 2, period: day}}}}]
models:
- name: t
  config: {meta: {dagster: {asset_key: [a, t]}}, materialized: table}
  latest_version: 1
  columns:
  - name: s
    meta: {sensitive: true}
    tests:
    - accepted_values: {arguments: {values: "{{ var('codes') }}"}, config: {where: "'{{ target.name }}' > ''"}}
    - {test_name: relationships, to: "source('s', 'u')", field: s}
  versions: [{v: 1, defined_in: t, columns: [{include: all, exclude: [n]}, {name: n, tests: [unique]}]}]
""",
    "models/checks.yml": """
defaults: {sample: 3}
kinds:
  small: {parameters: {most: 9}, description: d, check: {dbt_utils.accepted_range: {max_value: "{{ most }}"}}}
assets:
- name: t
  table: main.t
  key: [n]
  checks: [{expression_is_true: {expression: n > 0, group_by: [s], name: positive, timezone: UTC}}]
  columns: [{name: [n], checks: [{small: {most: 5}}]}, {pattern: "*", exclude: [d], checks: [not_null]}]
""",
}
KEYS = ["name", "tests", "columns", "config", "versions", "v", "include", "enabled", "schema", "alias", "database"]
KEYS += ["pattern", "defaults", "where", "column_name", "fail_calc", "description", "freshness", "meta", "test_name"]
TEXTS = ["", " ", "n", "s", "d", "t", '"', "*", "[", ".", "a/b/c/d", "0", "-1", "1e999", ".nan", "é", "\0", "day"]
TEXTS += ["0001-01-01T00:00+14", "9999-12-31T24:00", "ref()", "ref('t', v=9)", "var('low')", "not_null", "small"]
TEXTS += ["{{", "{{ x }}", "{{ [x] }}", "{{ none }}", "{{ var }}", "{{ target }}", "{{ {1: 2} }}", "{{ 1 / 0 }}"]
TEXTS += ["{{ [1] | map('nope') }}", "{{ 999 ** 99 }}", "{{ target[[]] }}", "{% if %}", "{{ var('codes') }}"]
VALUES = st.recursive(
    st.sampled_from([None, True, 0, 2, 1.5, *TEXTS]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=2),
    max_leaves=3,
)
SQL = [
    "n",
    "s",
    "d",
    "1",
    "'a'",
    "'",
    '"',
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ";",
    "*",
    ".",
    "=",
    "--",
    "/*",
    "$$",
    "?",
]
SQL += ["select", "from", "as", "and", "count(*)", "{table}", "{partition_key}", "ref(", "ref('t')", "now()", "\0", "é"]


@pytest.fixture(scope="module")
def table():
    with duckdb.connect() as connection:
        yield connection.execute("create table t as select 1 n, 'a' s, timestamp '2024-01-01' d")


def project(write):
    paths = {name: write(text, name) for name, text in FILES.items()}
    return paths["dbt_project.yml"].parent


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []:
        yield value, key
        yield from places(value[key])


def test_the_project_that_is_mutated_is_valid(write, table):
    folder = project(write)
    assert len(run_checks(folder, table).results) == 7


@fuzz
@given(data=st.data())
def test_mutated_structures(write, table, data):
    files = {name: yaml.load(text, yaml.CSafeLoader) for name, text in FILES.items()}
    for _ in range(data.draw(st.integers(1, 2))):
        spots = list(places(files))
        holder, key = spots[data.draw(st.integers(0, len(spots) - 1))]
        if isinstance(holder, dict) and holder is not files:
            key = data.draw(st.just(key) | st.sampled_from(KEYS))
        holder[key] = data.draw(VALUES)
    paths = [write(yaml.dump(value, Dumper=yaml.CSafeDumper), name) for name, value in files.items()]
    for config in (paths[0].parent, *(value for value in list(files.values())[2:] if isinstance(value, dict))):
        with suppress(ConfigError):
            run_checks(config, table)


@fuzz
@given(
    name=st.sampled_from(list(FILES)),
    start=st.integers(0, 600),
    length=st.integers(0, 9),
    insert=st.sampled_from([b"&a ", b"*a", b"<<: ", b"? ", b"!!set ", b"\n---\n", b"\t", b"{"]) | st.binary(max_size=3),
)
def test_mutated_text(write, name, start, length, insert):
    folder = project(write)
    text = FILES[name].encode()
    start %= len(text)
    write(text[:start] + insert + text[start + length :], name)
    with suppress(ConfigError):
        load_suite(folder)


@fuzz
@given(kind=st.sampled_from(sorted(KINDS)), data=st.data())
def test_any_arguments_of_any_kind(table, kind, data):
    likely = st.sampled_from(["n", "s", "d", "t", "day", 1, ["n", "s"], [1]])
    arguments = {
        name: data.draw(likely | VALUES)
        for name, field in KINDS[kind].model_fields.items()
        if field.is_required() or data.draw(st.booleans())
    }
    with suppress(ConfigError):
        assert run_checks({"assets": [{"name": "t", "checks": [{kind: arguments}]}]}, table).results


@fuzz
@given(sql=st.lists(st.sampled_from(SQL), min_size=1, max_size=6).map(" ".join))
def test_sql_fragments(table, sql):
    checks = [
        {"expression_is_true": {"expression": sql}},
        {"expect_query_to_return_no_rows": {"query": sql}},
        {"not_null": {"column_name": sql}},
        {"not_null": {"column_name": "n", "where": sql, "group_by": sql}},
        {"not_null": {"column_name": "n"}},
    ]
    with suppress(ConfigError):
        results = run_checks({"assets": [{"name": "t", "checks": checks}]}, table).results
        assert results[-1].status == "pass"
