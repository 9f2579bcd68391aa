"""A check on a pattern of columns. Which columns there are is known only in the run, so it is one check."""

from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from dq_checks.binding import Catalog
from dq_checks.config import Check
from dq_checks.errors import CheckError
from dq_checks.options import ColumnText
from dq_checks.results import Result, Status
from dq_checks.wording import counted, listed, sentence

_WORST_FIRST: list[Status] = ["error", "fail", "warn", "pass"]


def per_column(check: Check, catalog: Catalog) -> dict[str, Check]:
    pattern, *excluded = (text.casefold() for text in check.column_pattern)
    found: dict[str, Check] = {}
    for name, column in catalog.schema(check.asset).columns.items():
        if fnmatchcase(name.casefold(), pattern) and not any(fnmatchcase(name.casefold(), text) for text in excluded):
            is_list = isinstance(vars(check.expectation)["column_name"], list)
            expectation = check.expectation.model_copy(
                update={"column_name": [ColumnText(name)] if is_list else ColumnText(name)}
            )
            found[name] = replace(check, expectation=expectation, is_sensitive=check.is_sensitive or column.sensitive)
    if not found:
        raise CheckError(f"no column matches '{check.column_pattern[0]}'")
    return found


def combined(check: Check, columns: Sequence[str], results: Sequence[Result]) -> Result:
    """Each column was judged alone, and the worst verdict stands."""
    faulty = {column: result for column, result in zip(columns, results, strict=True) if result.status != "pass"}
    message = f"{len(faulty) or len(results):,} of {counted(len(results), 'column')} "
    message += f"did not pass: {listed(list(faulty))}" if faulty else f"passed: {listed(columns)}"
    failures = sum(result.failures or 0 for result in results)
    sample = [{"column": name, "status": result.status, "message": result.message} for name, result in faulty.items()]
    return Result(
        check.asset,
        check.name,
        min((result.status for result in results), key=_WORST_FIRST.index),
        message,
        sentence(check.expected),
        failures=failures,
        observed=failures,
        sample=sample[: check.options.sample_size],
        sql=";\n".join(result.sql for result in faulty.values() if result.sql) or None,
        partition=results[0].partition,
    )
