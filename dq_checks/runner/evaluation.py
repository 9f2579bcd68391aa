"""One check on its way to its results. Sensitive values are hidden here, before anything else sees them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from dq_checks.binding import Catalog, Table
from dq_checks.config import Check
from dq_checks.engines import Row
from dq_checks.errors import CheckError, DataError, MissingTableError
from dq_checks.history import History, Point
from dq_checks.measures import Listing, Measure, Optional, PerPartition, Recall
from dq_checks.partitions import OneAtATime, Partition
from dq_checks.results import Result
from dq_checks.rules import Finding, Judging, Rule
from dq_checks.runner.queries import shown_sql
from dq_checks.runner.verdict import verdict
from dq_checks.sql import Fragment, Sql
from dq_checks.wording import HIDDEN, sentence


@dataclass
class _Case:
    """The check in one partition, or on a table that has none."""

    partition: Partition | None
    outcome: Finding | CheckError = field(default_factory=lambda: CheckError("it was not run"))
    judging: Judging | None = None
    wanted: Sequence[Measure] = ()
    point: Point | None = None
    sample: list[dict[str, Any]] = field(default_factory=list)

    @property
    def recall(self) -> Recall | None:
        return self.wanted[0] if self.wanted and isinstance(self.wanted[0], Recall) else None

    def advance(self, answers: Any) -> None:
        assert self.judging
        self.wanted = ()
        try:
            self.wanted = self.judging.send(answers)
        except StopIteration as stop:
            self.outcome = stop.value
        except (Exception, SystemExit) as error:
            self.outcome = _as_check_error(error)


class Evaluation:
    """Raises OneAtATime if the check cannot take these partitions together."""

    def __init__(self, check: Check, catalog: Catalog, partitions: Sequence[Partition] = ()) -> None:
        self.check = check
        self._catalog = catalog
        self._cases = [_Case(partition) for partition in partitions] or [_Case(None)]
        self._evidence: Listing | None = None
        self._reads_sensitive = check.is_sensitive
        self._has_zoned_times = False
        try:
            rule = self._rule(partitions)
            self._evidence, claim = rule.evidence(), check.claim
            for case in self._cases:
                case.judging = rule.judge(claim)
                case.advance(None)
        except OneAtATime:
            raise
        except (Exception, SystemExit) as error:
            is_answer = isinstance(error, MissingTableError) and check.expectation.is_about_existence
            for case in self._cases:
                case.outcome = Finding(1, None, str(error)) if is_answer else _as_check_error(error)

    def _rule(self, partitions: Sequence[Partition]) -> Rule:
        check = self.check
        schemas = [self._catalog.schema(asset) for asset in (check.asset, *check.others)]
        # An error from a view or a file can quote any column, not only those that the check reads.
        self._reads_sensitive |= any(schema.has_sensitive and schema.stored.name.cost != "stored" for schema in schemas)
        self._has_zoned_times = any(schema.has_zoned_times for schema in schemas)
        return check.expectation.rule(Table(self._catalog, check.asset, check.options, partitions))

    @property
    def wanted(self) -> list[Measure]:
        """The measures that it is waiting for."""
        return list(dict.fromkeys(measure for case in self._cases if not case.recall for measure in case.wanted))

    def receive(self, values: Mapping[Measure, Any]) -> None:
        for position, case in enumerate(self._cases):
            if case.recall:
                continue
            answers = [_answer(measure, values[measure]) for measure in case.wanted]
            if error := next((answer for answer in answers if isinstance(answer, CheckError)), None):
                self._reads_sensitive |= any(wanted.rows.select(wanted.value).reads_sensitive for wanted in case.wanted)
                case.outcome, case.wanted = error, ()
            elif answers:
                own = (answer[position] if isinstance(answer, PerPartition) else answer for answer in answers)
                case.advance([_shown(answer, measure.value) for answer, measure in zip(own, case.wanted, strict=True)])

    def remember(self, history: History) -> None:
        for case in self._cases:
            if recall := case.recall:
                of_the_table = recall.of_the_table or self.check.options.scope == "table"
                case.point = history.add(self.check.asset, self.check.name, case.partition, recall.state, of_the_table)

    def recall(self, history: History) -> bool:
        """Whether any case was waiting for its past."""
        waiting = [(case, case.point) for case in self._cases if case.recall and case.point]
        for case, point in waiting:
            case.advance([(point, history.before(self.check.asset, self.check.name, point))])
        return bool(waiting)

    @property
    def stumbled_over_a_value(self) -> bool:
        return any(isinstance(case.outcome, DataError) for case in self._cases)

    def sample_query(self) -> Sql | None:
        """Only a check that found failures is worth another query."""
        size = self.check.options.sample_size
        if self._evidence and size and any(map(_has_examples, self._cases)):
            return self._evidence.sample(self._catalog.engine.dialect, size)
        return None

    def receive_sample(self, rows: list[Row]) -> None:
        assert self._evidence
        columns = {self.check.masked(name): column for name, column in self._evidence.columns.items()}
        for row in rows:
            is_numbered = self._evidence.rows.partitioned is not None
            values = (self.check.without_secrets(value) if isinstance(value, str) else value for value in row)
            shown = {
                name: _shown(value, column) for (name, column), value in zip(columns.items(), values, strict=False)
            }
            for case in filter(_has_examples, [self._cases[row[-1]]] if is_numbered else self._cases):
                case.sample.append(shown)

    def results(self) -> list[Result]:
        return [self._result(case) for case in self._cases]

    def _result(self, case: _Case) -> Result:
        check, outcome, partition = self.check, case.outcome, case.partition.key if case.partition else None
        if isinstance(outcome, CheckError):
            return replace(not_evaluated(check, self._reason(outcome))[0], partition=partition)
        status = verdict(outcome, check.options)
        evidence = self._evidence
        if evidence and evidence.rows.partitioned and case.partition:
            # What is pasted should read this partition alone. For a backfill's many passes that is not worth making.
            evidence = None if status == "pass" else self._rule([case.partition]).evidence()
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
            sample=case.sample or list(outcome.sample[: check.options.sample_size]),
            sql=self._pasteable(evidence) if evidence else None,
            partition=partition,
            details=outcome.details,
            history=case.point.stored() if case.point else None,
        )

    def _reason(self, error: CheckError) -> str:
        if isinstance(error, DataError) and self._reads_sensitive:
            return f"{error.category} (the details are hidden, because they may quote a sensitive value)"
        return self.check.masked(str(error)) if error.quotes_sql else self.check.without_secrets(str(error))

    def _pasteable(self, evidence: Listing) -> str:
        dialect, zone = self._catalog.engine.dialect, self.check.options.timezone
        query = evidence.query(dialect)
        text = shown_sql(dialect.finished(query), self.check.trace.secrets)
        if zone != "UTC" or (query.has(Fragment) and (self._has_zoned_times or "TIMESTAMPTZ" in text)):
            return f"{dialect.set_timezone(zone).text};\n{text}"
        return text


def not_evaluated(check: Check, reason: str, partitions: Sequence[Partition] = ()) -> list[Result]:
    result = Result(check.asset, check.name, "error", f"Could not be evaluated: {reason}", sentence(check.expected))
    return [replace(result, partition=partition.key) for partition in partitions] or [result]


def _as_check_error(error: BaseException) -> CheckError:
    """A kind may be a user's own Python, and whatever it raises must cost no other check its verdict."""
    name = type(error).__name__
    return error if isinstance(error, CheckError) else DataError(f"{name}: {error}", name)


def _answer(measure: Measure, value: Any) -> Any:
    return None if isinstance(measure, Optional) and isinstance(value, DataError) else value


def _has_examples(case: _Case) -> bool:
    return isinstance(case.outcome, Finding) and case.outcome.has_examples


def _shown(value: Any, source: Sql) -> Any:
    return HIDDEN if source.sensitive and value is not None else value
