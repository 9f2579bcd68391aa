"""Writes the support table of docs/engines.md from the table of cases."""

import re
from pathlib import Path

from case_table import CASES, UNSUPPORTED

PAGE = Path(__file__).parent.parent / "docs/engines.md"
ENGINES = {"duckdb": "DuckDB", "postgres": "PostgreSQL", "spark": "Spark"}


def page_with_table():
    lines = [f"| Engine | Kinds tested, of {len({case.kind for case in CASES})} | Refused |", "|---|---|---|"]
    for engine, name in ENGINES.items():
        kinds = {case.kind for case in CASES if str(case) not in UNSUPPORTED[engine]}
        refused = "; ".join(dict.fromkeys(UNSUPPORTED[engine].values()))
        lines.append(f"| {name} | {len(kinds)} | {refused or 'None of the cases'} |")
    table = "\n".join(["<!-- support -->", *lines, "<!-- /support -->"])
    return re.sub(r"<!-- support -->.*<!-- /support -->", lambda _: table, PAGE.read_text("utf-8"), flags=re.DOTALL)


if __name__ == "__main__":
    PAGE.write_text(page_with_table(), "utf-8")
