"""One check on its way to a result. Sensitive values are hidden here, before anything else sees them."""

from collections.abc import Mapping, Sequence
from typing import Any

from dq_checks.binding import Catalog, Table
from dq_checks.config import Check
from dq_checks.engines import Row
from dq_checks.errors import CheckError, DataError, MissingTableError
from dq_checks.measures import Listing, Measure
from dq_checks.results import Result
from dq_checks.rules import Finding, Judging
from dq_checks.runner.verdict import verdict
from dq_checks.sql import Fragment, Secret, Sql, sql
from dq_checks.wording import HIDDEN, sentence


class Evaluation:
    def __init__(self, check: Check, catalog: Catalog) -> None:
        self.check = check
        self.wanted: Sequence[Measure] = ()
        """The measures that it is waiting for."""
        self._dialect = catalog.engine.dialect
        self._outcome: Finding | CheckError = CheckError("it was not run")
        self._evidence: Listing | None = None
        self._sample: Sequence[dict[str, Any]] = ()
        self._reads_sensitive = check.is_sensitive
        self._has_zoned_times = False
        self._judging = self._judge(catalog)
        self._advance(None)

    def _judge(self, catalog: Catalog) -> Judging:
        check = self.check
        try:
            table = Table(catalog, check.asset, check.options)
        except MissingTableError as error:
            if not check.expectation.is_about_existence:
                raise
            return Finding(1, None, str(error))
        # An error from a view or a file can quote any column, not only those that the check reads.
        schemas = [catalog.schema(asset) for asset in (check.asset, *check.others)]
        self._reads_sensitive |= any(schema.has_sensitive and schema.stored.name.cost != "stored" for schema in schemas)
        self._has_zoned_times = any(schema.has_zoned_times for schema in schemas)
        rule = check.expectation.rule(table)
        finding = yield from rule.judge(check.claim)
        self._evidence = rule.evidence()
        return finding

    def receive(self, values: Mapping[Measure, Any]) -> None:
        answers = [values[measure] for measure in self.wanted]
        error = next((answer for answer in answers if isinstance(answer, CheckError)), None)
        if error is None:
            self._advance([_shown(answer, measure.value) for answer, measure in zip(answers, self.wanted, strict=True)])
            return
        self._reads_sensitive |= any(measure.rows.select(measure.value).reads_sensitive for measure in self.wanted)
        self._outcome, self.wanted = error, ()

    def _advance(self, answers: Any) -> None:
        try:
            self.wanted = self._judging.send(answers)
        except StopIteration as stop:
            self._outcome, self.wanted = stop.value, ()
        except CheckError as error:
            self._outcome, self.wanted = error, ()

    def sample_query(self) -> Sql | None:
        """Only a check that found failures is worth another query."""
        size = self.check.options.sample_size
        if not (self._evidence and size and isinstance(self._outcome, Finding) and self._outcome.has_examples):
            return None
        return sql("{} LIMIT {}", self._evidence.query(self._dialect), size)

    def receive_sample(self, rows: list[Row]) -> None:
        assert self._evidence
        columns = self._evidence.columns.items()
        self._sample = [
            {self.check.masked(name): _shown(value, column) for (name, column), value in zip(columns, row, strict=True)}
            for row in rows
        ]

    def result(self) -> Result:
        check, outcome = self.check, self._outcome
        if isinstance(outcome, CheckError):
            return not_evaluated(check, self._reason(outcome))
        status = verdict(outcome, check.options)
        return Result(
            check.asset,
            check.name,
            status,
            sentence(outcome.message),
            sentence(check.expected),
            failures=int(status != "pass") if outcome.if_empty else outcome.failures,
            observed=outcome.observed,
            rows_evaluated=outcome.rows.evaluated,
            rows_failed=outcome.rows.failed,
            rows_skipped=outcome.rows.skipped,
            groups_evaluated=outcome.groups.evaluated,
            groups_failed=outcome.groups.failed,
            groups_skipped=outcome.groups.skipped,
            sample=self._sample or outcome.sample[: check.options.sample_size],
            sql=self._pasteable_sql(),
        )

    def _reason(self, error: CheckError) -> str:
        if isinstance(error, DataError) and self._reads_sensitive:
            return f"{error.category} (the details are hidden, because they may quote a sensitive value)"
        return self.check.masked(str(error)) if error.quotes_sql else self.check.without_secrets(str(error))

    def _pasteable_sql(self) -> str | None:
        if self._evidence is None:
            return None
        query = self._evidence.query(self._dialect)
        text = self.check.without_secrets(without_secret_literals(query))
        zone = self.check.options.timezone
        if zone != "UTC" or (query.has(Fragment) and (self._has_zoned_times or "TIMESTAMPTZ" in text)):
            return f"{self._dialect.set_timezone(zone).text};\n{text}"
        return text


def not_evaluated(check: Check, reason: str) -> Result:
    return Result(check.asset, check.name, "error", f"Could not be evaluated: {reason}", sentence(check.expected))


def without_secret_literals(query: Sql) -> str:
    return query.replaced(Secret, lambda _: Sql(str(HIDDEN))).text if query.reads_sensitive else query.text


def _shown(value: Any, source: Sql) -> Any:
    return HIDDEN if source.sensitive and value is not None else value
