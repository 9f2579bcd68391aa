"""The errors that users meet."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

_PASSWORD = re.compile(r"(?<=\w:)(?!//)\S+(?=@)|(?<=password)\s*=.*|(?<=pwd)\s*=.*", re.IGNORECASE)


def _without_passwords(text: str) -> str:
    """What is given as a path may be a connection string."""
    return _PASSWORD.sub("…", text)


@dataclass(frozen=True)
class Place:
    """A place in a config. One that was given in Python has a path of keys for a file, and no line."""

    file: str
    line: int | None = None

    def saying(self, message: str) -> "Problem":
        return Problem(self.file, self.line, message)

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Problem:
    """Something to say about one place in a config."""

    file: str
    line: int | None
    message: str

    def __str__(self) -> str:
        return f"{Place(_without_passwords(self.file), self.line)}: {self.message}"


class DqChecksError(Exception):
    """Base of every error that dq_checks raises on purpose."""


class _Refusal(DqChecksError):
    def __init__(self, message: str) -> None:
        super().__init__(_without_passwords(message))


class ConfigError(DqChecksError):
    """The config is wrong, and nothing ran. `problems` holds every fault that was found."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(dict.fromkeys(problems), key=lambda problem: (problem.file, problem.line or 0))
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class UsageError(_Refusal):
    """An argument of the call is wrong, and nothing ran."""


class DatabaseError(_Refusal):
    """The database cannot be opened."""


class CheckError(DqChecksError):
    """One check cannot be evaluated. It becomes that check's result and is never raised to users."""

    def __init__(self, message: str, quotes_sql: bool = False) -> None:
        super().__init__(message)
        self.quotes_sql = quotes_sql


class MissingTableError(CheckError):
    """The table of an asset does not exist."""


class DataError(CheckError):
    """The engine stumbled over a value. Its message may quote that value; `category` does not."""

    def __init__(self, message: str, category: str) -> None:
        super().__init__(message, quotes_sql=True)
        self.category = category


class QueryTimeoutError(CheckError):
    """A query was stopped because it took too long."""
