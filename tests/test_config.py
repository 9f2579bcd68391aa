import pytest

from dq_checks import AssetConfig, ColumnConfig, Config, ConfigError
from dq_checks.config import Settings, load_suite

ONE_CHECK = "assets:\n- name: t\n  checks:\n  - "


def names(config, **arguments):
    return [check.name for check in load_suite(config, Settings(**arguments)).checks]


def test_every_problem_is_reported_at_once_with_its_line(problems):
    assert problems("""\
assets:
  - name: t
    tabel: x
    columns:
      - name: a
        checks:
          - not_nul
          - expect_column_values_to_be_between:
              min_value: 1
              max_vlaue: 2
              severity: fatal
          - accepted_values
""") == [
        (3, "an asset does not take 'tabel'; did you mean 'table'?"),
        (7, "unknown check 'not_nul'; did you mean 'not_null'?"),
        (10, "expect_column_values_to_be_between does not take 'max_vlaue'; did you mean 'max_value'?"),
        (11, "expect_column_values_to_be_between: 'severity': must be 'error' or 'warn', not 'fatal'"),
        (12, "accepted_values needs 'value_set' or 'values'"),
    ]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("expect_table_row_count_to_be_between", "needs min_value, max_value or both"),
        ("expect_table_row_count_to_be_between: {min_value: 1e3, max_value: 5}", "above the upper bound"),
        ("expect_column_max_to_be_between: {column_name: x, min_value: 2024-02-30}", "not a real date"),
        ("expect_column_max_to_be_between: {column_name: x, min_value: 2024-02-02, max_value: 2024-01-01}", "above"),
        ("expect_column_max_to_be_between: {column_name: x, min_value: 1, mostly: 0.5}", "does not take 'mostly'"),
        ("expect_column_max_to_be_between: {column_name: x, min_value: 05/01/2024}", "YYYY-MM-DD"),
        ("expect_column_max_to_be_between: {column_name: x, min_value: '1,000'}", "without separators"),
        ("not_null:\xa0\n      column_name: x", "no-break space"),
        ("not_null: {column_name: x, nulls: skip}", "does not take 'nulls'"),
        ("not_null: {column_name: x, mostly: 95}", "less than or equal to 1"),
        ("not_null: {column_name: x, severity: warn, blocking: true}", "never blocks"),
        ("not_null: {column_name: x, timezone: Europe/Pari}", "did you mean 'Europe/Paris'?"),
        ("not_null: {column_name: x, error_if: 5}", "such as '>10'"),
        ("not_null: {column_name: x, where: 'true; drop table t'}", "second statement"),
        ("not_null: {column_name: 'x; drop table t'}", "second statement"),
        ("not_null: {column_name: x, severity: warn, config: {severity: error}}", "'severity' twice"),
        ("not_null: {column_name: x, column_name: y}", "written twice"),
        ("not_null:\n    severity: warn", "indent 'severity' under 'not_null'"),
        ("not_null: [x]", "must be a mapping"),
        ("not_null: {column_name: x}\n\t- unique", "not tabs"),
    ],
)
def test_refused(problems, entry, cause):
    assert cause in problems(ONE_CHECK + entry)[0][1]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# nothing\n",
        "assets: []",
        "assets:\n- name: t",
        "[]",
        "version: 2",
        ONE_CHECK + "unique: {column_name: x, enabled: false}",
    ],
)
def test_a_config_without_checks_is_refused(problems, text):
    assert len(problems(text)) == 1


def test_an_empty_file_is_refused_also_beside_a_good_one(write):
    with pytest.raises(ConfigError, match=r"empty\.yml"):
        load_suite([write(ONE_CHECK + "not_null: {column_name: x}"), write("", "empty.yml")])


def test_dbt_spellings_mean_the_same(write):
    config = write("""\
version: 2
models:
  - name: orders
    description: All orders
    config: {materialized: table}
    tests:
      - dbt_expectations.expect_table_row_count_to_be_between: {min_value: 1}
    columns:
      - name: id
        data_type: int
        tests: [unique]
        data_tests:
          - test_name: not_null
            name: has an id
            config: {severity: warn, store_failures: true}
          - relationships:
              arguments: {to: ref('customers'), field: id}
""")
    suite = load_suite(config)
    assert names(config) == ["row_count_between", "id_unique", "has_an_id", "id_references_customers"]
    assert [check.options.blocks for check in suite.checks] == [True, True, False, True]
    assert suite.checks[3].others == ["customers"]


def test_files_folders_dicts_and_models_can_be_mixed(write):
    write(ONE_CHECK + "not_null: {column_name: a}", "folder/deep/one.yaml")
    folder = write("something: else", "folder/unrelated.yml").parent
    as_dict = {"assets": [{"name": "t", "checks": [{"not_null": {"column_name": "b"}}]}]}
    as_model = Config(assets=[AssetConfig(name="t", columns=[ColumnConfig(name="c", checks=["not_null"])])])
    assert names([folder, folder / "deep", as_dict, as_model]) == ["a_not_null", "b_not_null", "c_not_null"]


def test_a_problem_in_a_dict_has_its_path():
    with pytest.raises(ConfigError, match=r"config\['assets'\]\[0\]\['checks'\]\[0\]: unknown check 'nope'"):
        load_suite({"assets": [{"name": "t", "checks": ["nope"]}]})


@pytest.mark.parametrize(
    ("entry", "name"),
    [
        ("expect_column_values_to_not_be_null: {column_name: Order Date}", "order_date_not_null"),
        ("expect_column_mean_to_be_between: {column_name: größe, min_value: 3}", "gro_e_mean_between_65afee"),
        ("not_null: {column_name: café, where: n >= 2, group_by: g}", "cafe_not_null_by_g_where_n_ge_2"),
        ("expect_compound_columns_to_be_unique: {column_list: [a, b]}", "a_b_unique"),
        ("expect_table_row_count_to_equal_other_table: {compare_model: shop/u}", "row_count_matches_u"),
        ("not_null: {column_name: x, where: \"email <> 'al@example.org'\"}", "x_not_null_where_email_ne"),
    ],
)
def test_default_names_are_stable(write, entry, name):
    assert names(write(ONE_CHECK + entry)) == names(write(ONE_CHECK + entry), hide_values=True) == [name]


def test_twins_are_numbered_and_keep_their_numbers_when_one_is_disabled(write):
    entries = [
        "{column_name: x, enabled: false}",
        "{column_name: x}",
        "{column_name: y, name: x.not_null_3}",
        "{column_name: x}",
    ]
    suite = load_suite(write(ONE_CHECK + "\n  - ".join(f"not_null: {entry}" for entry in entries)))
    assert [check.name for check in suite.checks] == ["x_not_null_2", "x.not_null_3", "x_not_null_4"]
    assert [advice.line for advice in suite.advice] == [5, 7]


def test_a_name_given_twice_is_refused(problems):
    entries = "not_null: {column_name: x, name: a.b}\n  - unique: {column_name: x, name: a_b}"
    assert "is taken by the check at" in problems(ONE_CHECK + entries)[0][1]
