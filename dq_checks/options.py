"""The options that checks have in common, and the types that options and arguments are declared with."""

import operator
import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo, available_timezones

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetPydanticSchema,
    WithJsonSchema,
)

from dq_checks.sql.values import is_value, parse_time
from dq_checks.wording import suggestion

MAX_SAMPLE = 1000

_COMPARISONS: dict[str, Callable[[Decimal, Decimal], bool]] = {
    "!=": operator.ne,
    "<>": operator.ne,
    ">=": operator.ge,
    "<=": operator.le,
    "==": operator.eq,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
}
_LOCAL_DATE = re.compile(
    r"(\d{1,4}([-/.])\d{1,2}\2\d{1,4}|\d{1,2}[- ][a-z]{3,9}[- ]\d{2,4}|[a-z]{3,9} \d{1,2},? \d{4})( [\d:]+)?", re.I
)
_AMOUNT = r"\s*(-?\d+(?:\.\d+)?)\s*"
_THRESHOLD = re.compile(rf"\s*(?:({'|'.join(_COMPARISONS)}){_AMOUNT}|between{_AMOUNT}and{_AMOUNT})", re.I)


class SqlText(str):
    """SQL in the storage's own dialect."""


class ColumnText(SqlText):
    """The name of a column, or else SQL."""


class AssetName(str):
    """Another asset: its key, `ref('name')` or `source('source', 'name')`."""

    @property
    def short(self) -> str:
        """As a person would say it."""
        return "/".join(re.findall(r"[(,]\s*['\"]([^'\"]+)", self)) or self


def _as_typed(value: Any) -> Any:
    """Values from Python become the text that would have been typed in YAML."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float | Decimal | date) else value


def _bound(text: str) -> str:
    parse_time(text)
    if not is_value(text) and _LOCAL_DATE.fullmatch(text):
        raise ValueError(f"'{text}' would be read as SQL; write a date as YYYY-MM-DD")
    if re.fullmatch(r"[-+]?\d[\d.]*([, '\xa0]\d[\d.]*)+|[-+]?[\d.]+ ?%", text):
        raise ValueError(f"'{text}' is not a number; write it without separators or %, and with a decimal point")
    return text if is_value(text) else SqlText(text)


def _one_or_many(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _threshold(text: str) -> str:
    if not _THRESHOLD.fullmatch(text):
        raise ValueError(f"'{text}' is not a condition on the number of failures, such as '>10' or '!= 0'")
    return text


@cache
def _zone_hint(name: str) -> str:
    return suggestion(name, available_timezones())


def _zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        raise ValueError(f"'{name}' is not a time zone{_zone_hint(name)}") from None
    return name


def threshold_holds(threshold: str, failures: int) -> bool:
    match = _THRESHOLD.fullmatch(threshold)
    assert match
    comparison, amount, low, high = match.groups()
    if comparison:
        return _COMPARISONS[comparison](Decimal(failures), Decimal(amount))
    return Decimal(low) <= failures <= Decimal(high)


OneOrMany = BeforeValidator(_one_or_many)
AnyCase = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)

Text = Annotated[str, BeforeValidator(_as_typed), WithJsonSchema({"type": ["string", "number", "boolean"]})]
Filled = Annotated[Text, Field(min_length=1)]
Expression = Annotated[Filled, AfterValidator(SqlText)]
ColumnRef = Annotated[Filled, AfterValidator(ColumnText)]
ColumnRefs = Annotated[list[ColumnRef], Field(min_length=1), OneOrMany]
AssetRef = Annotated[AssetName, GetPydanticSchema(lambda _, handler: handler(Filled)), AfterValidator(AssetName)]
Number = Annotated[Decimal, Field(ge=0, lt=10**18)]
Bound = Annotated[Filled, AfterValidator(_bound)]
Share = Annotated[Decimal, Field(ge=0, le=1)]
Threshold = Annotated[str, AfterValidator(_threshold)]
Severity = Annotated[Literal["error", "warn"], AnyCase]


class Options(BaseModel):
    """Set inline, under `config:` or in `defaults:`."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, use_attribute_docstrings=True)

    name: Filled | None = None
    """The check's name in Dagster, which keeps history by it."""
    description: Text | None = None
    """What Dagster shows beside the name."""
    severity: Severity = "error"
    """Whether bad data fails the check or only warns."""
    blocking: bool | None = None
    """Whether a failure stops downstream assets. True by default for `error`; never for `warn`."""
    row_condition: Expression | None = None
    """Check only the rows for which this SQL holds."""
    where: Expression | None = None
    """As `row_condition`, but never copied to the other table of a comparison."""
    group_by: Annotated[list[ColumnRef], OneOrMany] = []
    """Columns or expressions: each group is judged alone, and the failing groups are counted."""
    mostly: Share | None = None
    """The share of evaluated rows that must pass, from 0 to 1."""
    warn_if: Threshold = "!= 0"
    """Warn when the number of failures meets this condition."""
    error_if: Threshold = "!= 0"
    """Fail when the number of failures meets this condition."""
    nulls: Annotated[Literal["skip", "fail"], AnyCase] | None = None
    """What happens to a row whose tested value is NULL."""
    on_empty: Annotated[Literal["pass", "warn", "fail"], AnyCase] | None = None
    """The verdict when there is nothing to measure."""
    sample: Annotated[int, Field(ge=0, le=MAX_SAMPLE)] = 20
    """How many failing rows to show."""
    limit: Annotated[int, Field(ge=0)] | None = None
    """dbt's cap on failing rows. It caps the sample and never the count."""
    timezone: Annotated[str, AfterValidator(_zone)] = "UTC"
    """The zone of times that have none."""
    scope: Annotated[Literal["partition", "table"], AnyCase] | None = None
    """On a partitioned asset, the rows to check. By default the partition's, whose keys must be unique in the table."""
    quarantine: bool = False
    """Failing rows go to the asset's rejected rows, and the check does not block."""
    enabled: bool = True
    """False leaves the check out."""
    tags: Annotated[list[Text], OneOrMany] = []
    """Labels to select checks by."""

    def with_default_timezone(self, zone: str) -> "Options":
        return self if "timezone" in self.model_fields_set else self.model_copy(update={"timezone": zone})

    @property
    def blocks(self) -> bool:
        return self.severity == "error" and self.blocking is not False and not self.quarantine

    @property
    def filters(self) -> list[str]:
        return [condition for condition in (self.where, self.row_condition) if condition]

    @property
    def sample_size(self) -> int:
        return self.sample if self.limit is None else min(self.sample, self.limit)
