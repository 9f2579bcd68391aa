"""What all rules share: they ask for measures, and turn the values into a finding."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from dq_checks.measures import Listing, Measure
from dq_checks.wording import counted, listed

Verdict = Literal["pass", "warn", "fail"]


@dataclass(frozen=True)
class Claim:
    """What a check expects, in words: "amount" "is" "at least 0"."""

    subject: str
    complement: str
    verb: str = "is"
    denial: str = "is not"
    values: Sequence[object] | None = None
    """Values of the column that end the sentence. They are kept apart so that they can be hidden."""

    def negated(self) -> "Claim":
        return replace(self, verb=self.denial, denial=self.verb)

    def predicate(self, holds: bool = True) -> str:
        values = "" if self.values is None else f"[{listed(self.values)}]"
        return " ".join(filter(None, [self.verb if holds else self.denial, self.complement, values]))

    def sentence(self, holds: bool = True) -> str:
        return f"{self.subject} {self.predicate(holds)}"

    def tally(self, failed: int, evaluated: int, unit: str) -> str:
        if failed:
            return f"{self.sentence(holds=False)} in {failed:,} of {counted(evaluated, unit)}"
        return f"{self.sentence()} in {'all ' if evaluated > 1 else ''}{counted(evaluated, unit)}"


@dataclass(frozen=True)
class Counts:
    """How many rows or groups were looked at. None where that has no meaning."""

    evaluated: int | None = None
    failed: int | None = None
    skipped: int | None = None


@dataclass(frozen=True)
class Finding:
    """What a rule found, before severity and thresholds make a status of it."""

    failures: int
    observed: Any
    message: str
    rows: Counts = Counts()
    groups: Counts = Counts()
    tolerated: bool = False
    """The failures are within `mostly`."""
    if_empty: Verdict | None = None
    """Set when there was nothing to measure: the verdict, unless `on_empty` gives another."""
    warns: bool = False
    """The data is within the limit for failing, but past one for warning."""
    has_examples: bool = False
    """The rule's evidence has rows worth showing, as it has not for a single aggregate."""
    sample: Sequence[dict[str, Any]] = ()
    """For a rule that knows its evidence without a query."""
    details: Mapping[str, Any] = field(default_factory=dict)


Judging = Generator[Sequence[Measure], Sequence[Any], Finding]


class Rule(ABC):
    """A condition on measures, bound to a table. Kinds build rules; the runner drives them."""

    @abstractmethod
    def judge(self, claim: Claim) -> Judging:
        """Yields measures and is sent their values, as often as it needs. Sensitive values come hidden."""

    def evidence(self) -> Listing | None:
        """All that fails."""
        return None


def beside(columns: dict[str, Any], **more: Any) -> dict[str, Any]:
    """Adds columns to a sample, under other headings where the table has columns of these names."""
    combined = dict(columns)
    for heading, value in more.items():
        while heading in map(str.casefold, combined):
            heading += "_"
        combined[heading] = value
    return combined


def together(
    parts: Sequence[Generator[Sequence[Measure], Sequence[Any], Any]],
) -> Generator[Sequence[Measure], Sequence[Any], list[Any]]:
    """Runs several in step, so that their measures share queries."""
    outcomes: list[Any] = [None] * len(parts)
    answers: dict[int, Any] = dict.fromkeys(range(len(parts)))
    while True:
        wanted: dict[int, Sequence[Measure]] = {}
        for position, answer in answers.items():
            try:
                wanted[position] = parts[position].send(answer)
            except StopIteration as stop:
                outcomes[position] = stop.value
        if not wanted:
            return outcomes
        values = iter((yield [measure for own in wanted.values() for measure in own]))
        answers = {position: [next(values) for _ in own] for position, own in wanted.items()}
