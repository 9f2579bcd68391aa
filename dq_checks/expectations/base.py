"""What a kind of check is, and the register of all kinds."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict

from dq_checks.binding import Table
from dq_checks.expectations.plugins import load_entry_points
from dq_checks.options import ColumnRef, ColumnText, Options
from dq_checks.rules import Claim, Rule

Marked = TypeVar("Marked", bound=str)

KINDS: dict[str, type["Expectation"]] = {}
"""Every kind under each of its names."""

_PACKAGE_PREFIX = re.compile(r"(dbt|dbt_utils|dbt_expectations|dq_checks)\.")

ALWAYS = frozenset({"name", "description", "severity", "blocking", "warn_if", "error_if", "enabled", "tags"})
READS_ROWS = ALWAYS | {"row_condition", "where", "group_by", "on_empty", "sample", "limit", "timezone", "scope"}
JUDGES_ROWS = READS_ROWS | {"mostly", "nulls", "quarantine"}


def find_kind(name: str) -> type["Expectation"] | None:
    prefix = _PACKAGE_PREFIX.match(name)
    name = name[prefix.end() :] if prefix else name
    if name not in KINDS:
        load_entry_points()
    return KINDS.get(name)


def without_numbers(expression: str) -> str:
    """For a default name: the numbers in an expression are its thresholds, which get tuned."""
    return re.sub(r"(?<![\w.])\d+(\.\d+)?\b", "", expression)


class Expectation(BaseModel):
    """A kind of check. Its fields are its arguments; a subclass that is given `names` registers itself."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    names: ClassVar[tuple[str, ...]] = ()
    label: ClassVar[str]
    """The kind's part of a default check name. Dagster keeps history by name, so it must never change."""
    options: ClassVar[frozenset[str]] = JUDGES_ROWS
    """The common options that have a meaning for this kind."""
    is_about_existence: ClassVar[bool] = False
    """A missing table fails the check, where for other kinds it is an error."""
    default_options: ClassVar[Mapping[str, Any]] = {}

    def __init_subclass__(cls, names: Sequence[str] = (), label: str = "", **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        cls.names = (names,) if isinstance(names, str) else tuple(names)
        cls.label = label or re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()
        for name in cls.names:
            taken = KINDS.get(name, cls)
            if (taken.__module__, taken.__qualname__) != (cls.__module__, cls.__qualname__):
                raise TypeError(f"the kind '{name}' is already defined in {taken.__module__}")
            KINDS[name] = cls

    def claim(self) -> Claim:
        """What is expected, in words."""
        arguments = ", ".join(f"{name}={value}" for name, value in self if not isinstance(value, ColumnText))
        return Claim(
            ", ".join(self.own_columns()) or "the table", f"{self.label}({arguments})", "meets", "does not meet"
        )

    @abstractmethod
    def rule(self, table: Table) -> Rule:
        """What to measure on the table, and how to judge it."""

    @classmethod
    def accepted_options(cls, grouped: bool) -> frozenset[str]:
        return cls.options - {"quarantine"} if grouped else cls.options

    def validate_with(self, options: Options) -> None:
        """Raises ValueError for arguments that do not go with these options."""

    def copied_columns(self) -> list[tuple[str, str, str]]:
        """(column, other asset, its column) for each key that refers to another table."""
        return []

    @property
    def compares_partitions(self) -> bool:
        """Whether, in a partition, it reads only the matching partition of the other asset."""
        return "row_condition" in self.options and getattr(self, "compare_model", None) is not None

    def name_parts(self) -> list[str]:
        """What a default name is made of, before any other asset, filter and grouping."""
        return [*self.own_columns(), self.label]

    def own_columns(self) -> list[str]:
        return []

    def texts(self, marker: type[Marked]) -> Iterator[tuple[str, Marked]]:
        """The argument values of one sort, such as SQL or asset names, each with its argument's name."""
        for name, value in self.__dict__.items():
            for item in value if isinstance(value, list) else [value]:
                if isinstance(item, marker):
                    yield name, item


class ColumnExpectation(Expectation):
    """A kind that is about one column, and is usually written under it."""

    column_name: ColumnRef

    def own_columns(self) -> list[str]:
        return [self.column_name]


class Counting(Expectation):
    """For kinds whose value is a count, which on no rows is a true 0."""

    options = READS_ROWS

    @classmethod
    def accepted_options(cls, grouped: bool) -> frozenset[str]:
        return cls.options if grouped else cls.options - {"on_empty"}
