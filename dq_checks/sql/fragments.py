"""Reads the SQL that users write, without rewriting it: only a few tokens are ever exchanged."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Literal

from dq_checks.errors import CheckError

if TYPE_CHECKING:
    from sqlglot.tokenizer_core import Token

PieceKind = Literal["verbatim", "value", "now", "local_now", "today", "table", "asset", "partition", "column"]

_CLOCK_KEYWORDS: dict[str, PieceKind] = {
    "current_date": "today",
    "current_timestamp": "now",
    "localtimestamp": "local_now",
}
_CLOCK_FUNCTIONS: dict[str, PieceKind] = {
    **_CLOCK_KEYWORDS,
    "today": "today",
    "now": "now",
    "get_current_timestamp": "now",
    "transaction_timestamp": "now",
    "current_localtimestamp": "local_now",
}
_PARTITION_VALUES = ("partition_key", "partition_start", "partition_end")
_BEFORE_A_STAR = {"SELECT", "DISTINCT", "ALL", "COMMA", "DOT", "L_PAREN"}
_AFTER_A_TABLE = {
    *("", "R_PAREN", "COMMA", "WHERE", "GROUP_BY", "HAVING", "QUALIFY", "ORDER_BY", "LIMIT"),
    *("JOIN", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "ON", "USING", "UNION", "EXCEPT", "INTERSECT"),
}


class SecondStatementError(CheckError):
    """A fragment goes on after a semicolon."""


@dataclass(frozen=True)
class Piece:
    kind: PieceKind
    text: str
    has_alias: bool = False

    @property
    def is_telling(self) -> bool:
        """Whether this could be someone's data, which the 0 in `length(email) > 0` could not."""
        return self.kind == "value" and len(self.text) > 2


@dataclass(frozen=True)
class Reading:
    pieces: tuple[Piece, ...]
    """The fragment, without a closing semicolon or comment."""
    words: frozenset[str]
    """Everything that could be a column's name, case-folded."""
    reads_whole_rows: bool
    """It can reach columns without naming them."""
    calls: frozenset[str]
    """The functions that it calls, case-folded."""


@lru_cache(maxsize=4096)
def read_fragment(text: str, dialect: str = "duckdb") -> Reading:
    tokens = _tokens_of_one_statement(text, dialect)
    pieces: list[Piece] = []
    position, done = 0, tokens[0].start
    while position < len(tokens):
        kind, length = _special(tokens, position)
        start, end = tokens[position].start, tokens[position + length - 1].end + 1
        if kind != "verbatim":
            following = "".join(map(_kind, tokens[position + length : position + length + 1]))
            pieces += [
                Piece("verbatim", text[done:start]),
                Piece(kind, text[start:end], following not in _AFTER_A_TABLE),
            ]
            done = end
        position += length
    pieces.append(Piece("verbatim", text[done : tokens[-1].end + 1]))
    words = frozenset(token.text.casefold() for token in tokens if not _is_value(token))
    calls = frozenset(name.text.casefold() for name, after in pairwise(tokens) if _kind(after) == "L_PAREN")
    return Reading(tuple(pieces), words, _reads_whole_rows(tokens), calls)


def split_list(text: str, dialect: str) -> list[str]:
    """`a, f(b, c)` is two items. dbt pastes some arguments into a list, so people write several in one."""
    depth, cuts = 0, [-1]
    for token in _tokens_of_one_statement(text, dialect):
        depth += _kind(token).startswith("L_") - _kind(token).startswith("R_")
        if _kind(token) == "COMMA" and not depth:
            cuts.append(token.start)
    return [text[start + 1 : end].strip() for start, end in pairwise([*cuts, len(text)])]


def _tokens_of_one_statement(text: str, dialect: str) -> "list[Token]":
    import sqlglot  # slow to import, and many configs hold no SQL

    try:
        tokens = sqlglot.tokenize(text, dialect)
    except sqlglot.TokenError:
        raise CheckError("the SQL has a quote or a comment that is never closed") from None
    while tokens and _kind(tokens[-1]) == "SEMICOLON":
        tokens.pop()
    kinds = [_kind(token) for token in tokens]
    if "SEMICOLON" in kinds:
        raise SecondStatementError("holds a second statement; write a single expression or query")
    if not tokens:
        raise CheckError("the SQL is empty")
    depth = 0
    for kind in kinds:
        depth += (kind == "L_PAREN") - (kind == "R_PAREN")
        if depth < 0:
            break
    if depth:  # `a) OR (b` would escape from the brackets that it is put in
        raise CheckError("the brackets in the SQL do not match")
    return tokens


def _special(tokens: "list[Token]", position: int) -> tuple[PieceKind, int]:
    """What starts at a position, and how many tokens it takes."""
    token = tokens[position]
    if _is_value(token):
        return "value", 1
    if _kind(token) == "IDENTIFIER" or (position and _kind(tokens[position - 1]) == "DOT"):
        return "verbatim", 1
    word = token.text.casefold()
    following = [_kind(later) for later in tokens[position + 1 : position + 3]]
    if word in _CLOCK_FUNCTIONS and following == ["L_PAREN", "R_PAREN"]:
        return _CLOCK_FUNCTIONS[word], 3
    if word in _CLOCK_KEYWORDS:
        return _CLOCK_KEYWORDS[word], 1
    # Where there is no such column, and on PostgreSQL always, this word is the session's user.
    if word == "user" and following[:1] not in (["DOT"], ["L_PAREN"]) and "SELECT" not in map(_kind, tokens):
        return "column", 1
    if word == "{" and following == ["TABLE", "R_BRACE"]:
        return "table", 3
    if word == "{" and tokens[position + 1 :] and tokens[position + 1].text.casefold() in _PARTITION_VALUES:
        length = 5 if following[1:] == ["DOT"] else 3
        if [_kind(last) for last in tokens[position + length - 1 : position + length]] == ["R_BRACE"]:
            return "partition", length
    if word in ("ref", "source") and following[:1] == ["L_PAREN"]:
        closing = next(index for index in range(position, len(tokens)) if _kind(tokens[index]) == "R_PAREN")
        return "asset", closing - position + 1
    return "verbatim", 1


def _reads_whole_rows(tokens: "list[Token]") -> bool:
    for position, token in enumerate(tokens):
        before = tokens[max(position - 2, 0) : position]
        if _kind(token) == "STAR" and (not before or _kind(before[-1]) in _BEFORE_A_STAR):
            if [earlier.text.casefold() for earlier in before] != ["count", "("]:
                return True
        elif token.text.casefold() in ("columns", "#", "dq_table"):
            return True
        kind, length = _special(tokens, position)
        if kind in ("table", "asset") and _is_read_whole(tokens, position, position + length):
            return True
    return False


def _is_read_whole(tokens: "list[Token]", start: int, end: int) -> bool:
    """Whether a table has no SELECT list, has its columns renamed, or has an alias that is used as a value."""
    kinds = [*map(_kind, tokens), "", "", ""]
    depth = 0
    for kind in reversed(kinds[:start]):
        depth += (kind == "R_PAREN") - (kind == "L_PAREN")
        if depth == 0 and kind == "SELECT":
            break
        if depth < 0 or (depth == 0 and kind in ("UNION", "EXCEPT", "INTERSECT")):
            return True
    else:
        return True
    alias = end + (kinds[end] == "ALIAS")
    if kinds[alias] in _AFTER_A_TABLE:
        return False
    name = tokens[alias].text.casefold()
    uses = (index for index, token in enumerate(tokens) if index != alias and token.text.casefold() == name)
    return kinds[alias + 1] == "L_PAREN" or any(kinds[index + 1] != "DOT" for index in uses)


def _kind(token: "Token") -> str:
    return token.token_type.name


def _is_value(token: "Token") -> bool:
    return _kind(token) == "NUMBER" or _kind(token).endswith("STRING")
