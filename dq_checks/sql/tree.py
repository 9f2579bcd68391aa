"""The SQL tree.

Nodes are immutable and carry their text, so they can be shared, hashed and compared at no cost. That
is what lets a planner merge the measures of thousands of checks quickly.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache
from string import Formatter
from typing import Literal, TypeVar

from dq_checks.sql.types import UNKNOWN, DataType, without_labels

Cost = Literal["stored", "streamed", "computed"]
"""What reading a source takes: a table has statistics, a file or a plain view is read through, and a view with
joins or aggregates is worked out anew for each query."""

Node = TypeVar("Node", bound="Sql")


class Sql:
    """Keywords (the strings among `parts`) around other nodes. Equal when the text is equal."""

    def __init__(self, *parts: "str | Sql", type: DataType = UNKNOWN, sensitive: bool | None = None) -> None:
        self.parts = parts
        self.type = type
        self.children = [part for part in parts if not isinstance(part, str)]
        self.text: str = "".join([part if isinstance(part, str) else part.text for part in parts])
        self.sensitive: bool = any(child.sensitive for child in self.children) if sensitive is None else sensitive

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sql) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return f"Sql({self.text!r})"

    def typed(self, type: DataType) -> "Sql":
        return Sql(self, type=type)

    def find(self, kind: type[Node]) -> Iterator[Node]:
        """The outermost nodes of a kind."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            if isinstance(node, kind):
                yield node
            else:
                waiting.extend(reversed(node.children))

    def has(self, kind: "type[Sql]") -> bool:
        return next(self.find(kind), None) is not None

    def replaced(self, kind: type[Node], replacement: "Callable[[Node], Sql]") -> "Sql":
        """A copy with the outermost nodes of a kind exchanged."""
        if isinstance(self, kind):
            return replacement(self)
        parts = [part if isinstance(part, str) else part.replaced(kind, replacement) for part in self.parts]
        if all(new is old for new, old in zip(parts, self.parts, strict=True)):
            return self
        return Sql(*parts, type=self.type, sensitive=self.sensitive)

    @property
    def type_name(self) -> str:
        """Fit to be shown."""
        return without_labels(self.type.name) if self.sensitive else self.type.name

    @property
    def reads_sensitive(self) -> bool:
        """True also where the result, such as a count, gives nothing away."""
        return self.sensitive or any(child.reads_sensitive for child in self.children)


class Column(Sql):
    """A real column of a table."""

    def __init__(self, name: str, quoted: Sql, type: DataType, sensitive: bool) -> None:
        super().__init__(quoted.text, type=type, sensitive=sensitive)
        self.name = name


class Fragment(Sql):
    """SQL that a user wrote. Nothing may be assumed about it: it can fail, or differ from call to call."""


class Costly(Sql):
    """A condition that takes long enough on each row to be worth evaluating once for each distinct value."""


class TableName(Sql):
    """A table or a view in a FROM."""

    def __init__(self, quoted: Sql, alias: Sql, cost: Cost, columns: Sequence[str]) -> None:
        super().__init__(quoted.text)
        self.alias = alias
        self.cost = cost
        self.columns = columns


class Secret(Sql):
    """A literal from the config that stands for a value of a sensitive column."""


class Respelled(Sql):
    """A literal that no longer reads as it was `written` in the config."""

    def __init__(self, literal: Sql, written: str) -> None:
        super().__init__(literal)
        self.written = written


TRUE, FALSE, NULL = Sql("TRUE"), Sql("FALSE"), Sql("NULL")


def literal(number: int | Decimal) -> Sql:
    return Sql(f"{Decimal(number):f}")


def sql(template: str, *nodes: Sql | int | Decimal, type: DataType = UNKNOWN) -> Sql:
    """Fill the `{}` or `{0}` of a template that is written in the source, never taken from a config."""
    filled = [node if isinstance(node, Sql) else literal(node) for node in nodes]
    return Sql(*[part if isinstance(part, str) else filled[part] for part in _split(template)], type=type)


@cache
def _split(template: str) -> list[str | int]:
    parts: list[str | int] = []
    for position, (text, field, _, _) in enumerate(Formatter().parse(template)):
        parts.append(text)
        if field is not None:
            parts.append(int(field or position))
    return parts


def joined(nodes: Iterable[Sql], separator: str = ", ") -> Sql:
    return Sql(*[part for node in nodes for part in (separator, node)][1:])


def all_of(*conditions: Sql) -> Sql:
    return _connected(conditions, " AND ", neutral=TRUE, decisive=FALSE)


def any_of(*conditions: Sql) -> Sql:
    return _connected(conditions, " OR ", neutral=FALSE, decisive=TRUE)


def _connected(conditions: Iterable[Sql], word: str, neutral: Sql, decisive: Sql) -> Sql:
    kept = [condition for condition in dict.fromkeys(conditions) if condition != neutral]
    if not kept:
        return neutral
    # A user's SQL stays in even where it cannot matter, so that a fault in it is still reported.
    if decisive in kept and not any(condition.has(Fragment) for condition in kept):
        return decisive
    return kept[0] if len(kept) == 1 else (_Conjunction if neutral == TRUE else Sql)("(", joined(kept, word), ")")


class _Conjunction(Sql):
    """Remembered so that it can be taken apart."""


def terms(condition: Sql) -> list[Sql]:
    """The conditions that `all_of` was given."""
    if not isinstance(condition, _Conjunction):
        return [condition]
    return [term for child in condition.children[0].children for term in terms(child)]


class _Negation(Sql):
    """Remembered so that a double negation cancels."""


def negated(condition: Sql) -> Sql:
    if condition in (TRUE, FALSE):
        return FALSE if condition == TRUE else TRUE
    return condition.children[0] if isinstance(condition, _Negation) else _Negation("NOT ", condition)


class IsNull(Sql):
    """Remembered because engines count NULLs faster than they test for them."""


def is_null(value: Sql) -> Sql:
    return IsNull("(", value, " IS NULL)")


def any_null(*values: Sql) -> Sql:
    return any_of(*map(is_null, values))


def binary_search(is_before: Sequence[Sql], results: Sequence[Sql]) -> Sql:
    """The last result that a row is not before. Of 365, that takes 9 comparisons."""
    if len(results) == 1:
        return results[0]
    middle = len(results) // 2
    halves = binary_search(is_before[:middle], results[:middle]), binary_search(is_before[middle:], results[middle:])
    return sql("CASE WHEN {} THEN {} ELSE {} END", is_before[middle], *halves)
