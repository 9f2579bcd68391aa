"""Reads the table of cases in `cases/`, which is written so that any engine can run it.

A file maps a kind to a list of setups. A setup has the check's `arguments`, the table's `columns`, and
cases under any other key. A case has `rows` and the expected fields of the result. It may replace the
setup's `columns` and add to its `arguments`; `other` holds the rows of the asset `other`.
"""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import yaml

NOW = "2024-03-15T15:00:00Z"
REQUIRED_CASES = {"passing", "failing", "nulls", "empty"}
UNSUPPORTED = defaultdict(dict, yaml.safe_load((Path(__file__).parent / "unsupported.yml").read_text()))
_IMPLIED = {"passing": {"status": "pass"}, "failing": {"status": "fail"}}


@dataclass
class Case:
    kind: str
    title: str
    arguments: dict
    tables: dict
    expected: dict

    def __str__(self):
        return f"{self.kind}-{self.title}"

    def expected_on(self, dialect):
        """Each engine has its own names for types."""
        is_type_name = self.kind.endswith(("_type", "_type_list", "schema_to_match")) and dialect != "duckdb"
        return {
            key: value
            for key, value in self.expected.items()
            if not (is_type_name and key in ("observed", "sample", "message"))
        }

    def config(self, name="t", other="other"):
        arguments = {key: other if value == "other" else value for key, value in self.arguments.items()}
        return {"assets": [{"name": name, "checks": [{self.kind: arguments}]}]}


def read_cases():
    for file in sorted((Path(__file__).parent / "cases").glob("*.yml")):
        for kind, setups in yaml.safe_load(file.read_text()).items():
            for setup in setups if isinstance(setups, list) else [setups]:
                common = {key: setup.get(key) for key in ("arguments", "columns", "other_columns", "other")}
                yield from (
                    _case(kind, title, common, dict(case)) for title, case in setup.items() if title not in common
                )


def _case(kind, title, common, case):
    arguments = (common["arguments"] or {}) | case.pop("arguments", {})
    columns = case.pop("columns", common["columns"])
    tables = {"t": (columns, case.pop("rows", []))}
    if (other := case.pop("other", common["other"])) is not None:
        tables["other"] = (case.pop("other_columns", common["other_columns"] or columns), other)
    return Case(kind, title, arguments, tables, _IMPLIED.get(title, {}) | case)


def select_rows(columns, rows, dialect="duckdb"):
    """A query that gives the rows, in SQL that every engine reads."""
    from sqlglot import exp

    if dialect == "spark":  # its own TIMESTAMP has a zone
        columns = {name: "timestamp_ntz" if type == "timestamp" else type for name, type in columns.items()}

    def row(values):
        values = values if isinstance(values, list) else [values]
        literals = [exp.Null() if value is None else exp.Literal.string(str(value)) for value in values]
        cells = zip(literals, columns.items(), strict=True)
        return exp.select(
            *(exp.cast(value, type, dialect="duckdb").as_(name, quoted=True) for value, (name, type) in cells)
        )

    if not rows:
        return row([None] * len(columns)).where("false").sql(dialect)
    return " UNION ALL ".join(row(values).sql(dialect) for values in rows)


CASES = list(read_cases())
