"""Files as people save them, and input that is past a limit."""

import codecs
from decimal import Decimal

import pandas as pd
import pytest
from one_table import not_null, on_t, statuses

from dq_checks import ConfigError, DatabaseError, run_checks
from dq_checks.config import Settings, load_suite
from dq_checks.config.yaml_file import MAX_FILE_BYTES
from dq_checks.expectations.sets import MAX_SET_SIZE

CLEAN = """\
assets:
  - name: t
    columns:
      - name: größe
        checks:
          - dbt_utils.accepted_range: {max_value: 1000000}
      - name: pays
        checks:
          - accepted_values:
              values: ['NO', Curaçao]
              where: |
                -- not the first
                größe > 1
      - name: day
        checks:
          - accepted_values: {values: ['2024-01-01']}
"""
SAVED = {
    "bom": codecs.BOM_UTF8 + CLEAN.encode(),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "utf-16-le": codecs.BOM_UTF16_LE + CLEAN.replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16-be": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "no last newline": CLEAN.rstrip(),
    "document marks": f"---\n{CLEAN}...\n",
    "exponent": CLEAN.replace("1000000", "1e6"),
    "unquoted": CLEAN.replace("'", ""),
}
ONE_CHECK = "assets:\n- name: t\n  checks:\n  - "


@pytest.fixture
def verdicts(db):
    rows = "(1, 'SE'), (1000000, 'NO'), (1000001, 'Curaçao'), (2, 'false')"
    db.execute(f"create table t as select *, date '2024-01-01' as day from (values {rows}) v(größe, pays)")
    return lambda config: [(result.check, result.failures) for result in run_checks(config, db).results]


@pytest.mark.parametrize("way", SAVED)
def test_the_way_of_saving_changes_nothing(write, verdicts, way):
    clean = verdicts(write(CLEAN))
    assert [failures for _, failures in clean] == [1, 1, 0]
    assert verdicts(write(SAVED[way])) == clean


@pytest.mark.parametrize("way", ["bom", "crlf", "utf-16-le"])
def test_lines_are_counted_alike(write, problems, way):
    text = SAVED[way] if isinstance(SAVED[way], bytes) else SAVED[way].encode()
    encoding = way if way.startswith("utf") else "utf-8"
    assert [line for line, _ in problems(text + "          - nope".encode(encoding))] == [17]


@pytest.mark.parametrize("name", ["a.yaml", "A.YML", "my checks/été 2024.yml", "[a]*/b.yml"])
def test_the_name_changes_nothing(write, verdicts, name):
    path = write(CLEAN, f"saved/{name}")
    assert verdicts(str(path)) == verdicts(path.parent) == verdicts(write(CLEAN))


def test_another_encoding_is_refused_with_its_line(problems):
    ((line, message),) = problems(CLEAN.encode("cp1252"))
    assert (line, message.endswith("save it as UTF-8")) == (4, True)


def test_links_in_a_circle_are_followed_once(write, verdicts):
    folder = write(CLEAN).parent
    for name in "abc":
        (folder / name).symlink_to(folder)
    assert len(verdicts(folder)) == 3


def aliases(levels, first, use):
    return f"_0: &a0 {first}\n" + "".join(f"_{n + 1}: &a{n + 1} {use.replace('*', f'*a{n}')}\n" for n in range(levels))


NAMES = str(list(range(1000)))
PAST_A_LIMIT = {
    "size": (lambda: "#" * (MAX_FILE_BYTES + 1), "20,000,000 bytes"),
    "nesting": (lambda: "[" * 60 + "]" * 60, "50 levels"),
    "nesting by aliases": (lambda: aliases(900, "x", "[*]"), "50 levels"),
    "aliases": (lambda: aliases(20, "x", "[*, *, *, *]"), "2,000,000 values"),
    "aliases of a long text": (lambda: aliases(5, "x" * 1_000_000, "[*, *, *, *]"), "2,000,000 values"),
    "set": (lambda: f"{ONE_CHECK}accepted_values: {{column_name: x, values: {[1] * (MAX_SET_SIZE + 1)}}}", "200000"),
    "sample": (lambda: ONE_CHECK + "not_null: {column_name: x, sample: 1001}", "1000"),
    "checks": (
        lambda: f"assets: [{{name: {NAMES}, columns: [{{name: {NAMES}, checks: [unique]}}]}}]",
        "500,000 checks",
    ),
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(problems, limit):
    text, cause = PAST_A_LIMIT[limit]
    assert cause in problems(text())[0][1]


def test_a_dict_that_holds_itself_is_refused():
    values = []
    values.append(values)
    with pytest.raises(ConfigError, match="50 levels"):
        load_suite({"assets": [{"name": "t", "checks": [{"accepted_values": {"column_name": "x", "values": values}}]}]})


@pytest.mark.parametrize(
    "template",
    [
        "{% for a in 'x' * 99999 %}{% for b in 'x' * 99999 %}{% endfor %}{% endfor %}",
        "{% set a = 'xx' %}" + "{% set a = a ~ a %}" * 60,
        "{% set a = 1 %}" + "{% set a = [a, a] %}" * 60 + "{{ a }}",
        "{% set a = 999 %}" + "{% set a = a * a %}" * 60,
        "{% macro m(n) %}{{ n and m(n - 1) ~ m(n - 1) }}{% endmacro %}{{ m(50) }}",
        "{{ 'x' * 10 ** 10 }}",
        "{{ 'x' | center(10 ** 10) }}",
        "{{ 'x'.zfill(10 ** 10) }}",
        "{{ ('x' * 99999) | replace('x', 'y' * 99999) }}",
        "{{ '%9999999999d' % 1 }}",
        "{{ '{:9999999999}'.format(1) }}",
        "{{ var('v0') }}",
    ],
    ids=lambda template: template[:40],
)
def test_a_runaway_template_is_refused(template):
    variables = {f"v{n}": [f"{{{{ var('v{n + 1}', 1) }}}}"] * 20 for n in range(9)}
    config = {"assets": [{"name": "t", "checks": [{"not_null": {"column_name": "x", "where": template}}]}]}
    with pytest.raises(ConfigError, match=r"too large|2,000,000 steps"):
        load_suite(config, Settings(dbt_vars=variables))


CSV_CHECK = {
    "assets": [
        {
            "name": "t",
            "columns": [{"name": "día", "checks": [{"expect_column_max_to_be_between": {"min_value": "2024-02-01"}}]}],
        }
    ]
}


@pytest.mark.parametrize(
    "text",
    ["n,día\n1,2024-02-13\n", "\ufeffn;día\r\n1;2024-02-13\r\n", "n\tdía\n1\t13.02.2024", 'n,"día"\n\n1,02/13/2024\n'],
)
def test_a_csv_file_as_people_save_it(write, text):
    assert str(run_checks(CSV_CHECK, write(text, "my data/t.csv")).results[0].observed) == "2024-02-13"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("n,día\n1,02/01/2024\n", "the day or the month first"),
        ("día,at\n02/01/2024,2024-01-25 10:00:00\n", "the day or the month first"),
        ("n,día\n1,02/01/24\n", "the year first or last"),
        ("n,día\nMARK,2024-1-5\nb,2024/01/06\n", 't.csv:2: Error when converting column "día"$'),
        ("A report\nn,día\n1,2024-02-13\n2,2024-02-13\n", "the first line must be the header"),
        ("n,día\n1,2024-02-13\n \n2,2024-02-13\n", "the same number of fields"),
        ("", "empty"),
    ],
)
def test_a_csv_file_that_would_need_a_guess_is_refused(write, text, cause):
    with pytest.raises(DatabaseError, match=cause):
        run_checks(CSV_CHECK, write(text, "t.csv"))


@pytest.mark.parametrize(
    ("text", "entry", "failures"),
    [
        ("n,x\n1,a\n#2,\n3,c\n", {"not_null": {}}, 1),
        ("x,n\n1,'t Hooft\n1,Jones'\n3,c\n", {"unique": {}}, 1),
        ("n,x\n1,NO\n2,NO\n", {"accepted_values": {"values": ["NO", "SE"]}}, 0),
        ("n,x\n1,True\n2,FALSE\n", {"accepted_values": {"values": [True]}}, 1),
        ("n,x\n1,25/12/2024\n", {"expect_column_values_to_match_format": {"format": "iso_date"}}, 1),
        ("n,x\n1,2024-12-25\n", {"expect_column_values_to_match_format": {"format": "iso_date"}}, 0),
    ],
)
def test_a_csv_file_is_judged_as_it_is_written(write, text, entry, failures):
    config = {"assets": [{"name": "t", "columns": [{"name": "x", "checks": [entry]}]}]}
    assert run_checks(config, write(text, "t.csv")).results[0].failures == failures


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize("folder", ["d[1]", "x=9"])
def test_a_path_is_no_pattern_and_no_column(db, tmp_path, folder, suffix):
    for name, value in ((folder, "null"), ("d1", "1")):
        (tmp_path / name).mkdir()
        db.execute(f"copy (select 1 n, {value}::int x) to '{tmp_path / name}/t.{suffix}'")
    assert statuses(on_t(not_null("x")), tmp_path / folder) == ["fail"]


def test_a_rare_decimal_in_a_frame_is_not_rounded():
    frame = pd.DataFrame({"x": [Decimal(0)] * 5003 + [Decimal("-0.4")] + [Decimal(0)] * 5000})
    assert statuses(on_t({"accepted_range": {"column_name": "x", "min_value": 0}}), {"t": frame}) == ["fail"]
