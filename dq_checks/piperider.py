"""PipeRider's plugin interface. Each registered assertion becomes a kind that is handed the table's profile."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from decimal import Decimal
from inspect import signature
from typing import Any

from pydantic import model_validator

from dq_checks.binding import Table
from dq_checks.config.reusable import as_python
from dq_checks.errors import CheckError
from dq_checks.expectations.base import READS_ROWS, Expectation
from dq_checks.options import ColumnRef
from dq_checks.profiling.table import profile_of
from dq_checks.rules import Claim, Finding, Judging, Rule

__all__ = [
    "AssertionContext",
    "AssertionResult",
    "BaseAssertionType",
    "ValidationResult",
    "register_assertion_function",
]


@dataclass
class AssertionResult:
    expected: Any = None
    actual: Any = None
    passed: bool | None = None

    def success(self, actual: Any = None) -> "AssertionResult":
        return self._settled(True, actual)

    def fail(self, actual: Any = None) -> "AssertionResult":
        return self._settled(False, actual)

    def fail_with_metric_not_found_error(self, table: str, column: str | None) -> "AssertionResult":
        return self.fail(f"{table} has no column '{column}'" if column else f"There is no table '{table}'")

    def _settled(self, passed: bool, actual: Any) -> "AssertionResult":
        self.passed, self.actual = passed, self.actual if actual is None else actual
        return self


@dataclass
class AssertionContext:
    table: str
    column: str | None
    asserts: dict[str, Any]
    profiler_result: dict[str, Any] = field(default_factory=dict)
    result: AssertionResult = field(default_factory=AssertionResult)


@dataclass
class ValidationResult:
    context: AssertionContext
    errors: list[str] = field(default_factory=list)

    def require(self, name: str, type: type | None = None) -> "ValidationResult":
        value = self.context.asserts.get(name)
        if value is None:
            self.errors.append(f"needs '{name}' under 'assert'")
        elif type and not isinstance(value, type):
            self.errors.append(f"'{name}' must be of type {type.__name__}")
        return self


class BaseAssertionType(ABC):
    @abstractmethod
    def name(self) -> str:
        """What assertion files call it."""

    @abstractmethod
    def execute(self, context: AssertionContext) -> AssertionResult | None:
        """May also take `table`, `column` and `metrics`, as older plugins do."""

    def validate(self, context: AssertionContext) -> ValidationResult | None:
        """Called at load, when there is no profile yet."""
        return None


def register_assertion_function(plugin: type[BaseAssertionType]) -> type[BaseAssertionType]:
    name = plugin().name()

    class Assertion(Expectation, names=[name], label=name):
        __doc__ = plugin.__doc__ or f"The PipeRider assertion {name}."
        options = READS_ROWS - {"group_by", "on_empty"}
        column_name: ColumnRef | None = None
        asserts: dict[str, Any] = {}  # noqa: RUF012

        @model_validator(mode="after")
        def _is_valid(self) -> Any:
            try:
                outcome = plugin().validate(self._context(""))
            except Exception as error:
                raise ValueError(f"its validate() raised {type(error).__name__}: {error}") from None
            if outcome and outcome.errors:
                raise ValueError("; ".join(map(str, outcome.errors)))
            return self

        def _context(self, table: str) -> AssertionContext:
            asserts = as_python(self.asserts)
            return AssertionContext(table, self.column_name, asserts, result=AssertionResult(asserts or None))

        def own_columns(self) -> list[str]:
            return [self.column_name] if self.column_name else []

        def claim(self) -> Claim:
            return Claim(self.column_name or "the table", name, "meets", "does not meet")

        def rule(self, table: Table) -> Rule:
            table.one_partition_at_a_time()
            return _Asserting(table, plugin(), self._context(table.asset))

    return plugin


@dataclass
class _Asserting(Rule):
    table: Table
    plugin: BaseAssertionType
    context: AssertionContext

    def judge(self, claim: Claim) -> Judging:
        context = self.context
        if context.column and (column := self.table.schema.find(context.column)):
            context.column = column.name
        context.profiler_result = {"tables": {context.table: _with_floats((yield from profile_of(self.table)))}}
        older = (context.table, context.column, context.profiler_result)
        returned = self.plugin.execute(context, *(older if len(signature(self.plugin.execute).parameters) > 1 else ()))
        result = returned if isinstance(returned, AssertionResult) else context.result
        if result.passed is None:
            raise CheckError(f"{self.plugin.name()} called neither success() nor fail()")
        if isinstance(result.actual, str):
            return Finding(int(not result.passed), None, result.actual)
        return Finding(int(not result.passed), result.actual, claim.sentence(result.passed))


def _with_floats(value: Any) -> Any:
    """Plugins were written for JSON's numbers, and a Decimal cannot be multiplied by a float."""
    if isinstance(value, dict):
        return {key: _with_floats(item) for key, item in value.items()}
    return (
        list(map(_with_floats, value))
        if isinstance(value, list)
        else float(value)
        if isinstance(value, Decimal)
        else value
    )
