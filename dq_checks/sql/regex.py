"""A regex means what it means to RE2, which DuckDB uses. Other engines get it respelled."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import pairwise

from dq_checks.errors import CheckError

_LEADING_FLAGS = re.compile(r"\(\?([ims]+)\)")
_TOKEN = re.compile(
    r"\\Q.*?(?:\\E|\Z)|\\x\{\w+\}|\\x\w\w|\\(?:0[0-7]{0,2}|[1-7][0-7]{1,2})|\\[pP](?:\{[^}]*\}|.)|\\."
    r"|\[:(?:\^?\w+|[<>]):\]|\(\?P?<\w+>|\(\?[A-Za-z-]+[:)]|\[\^?\]?|.",
    re.DOTALL,
)
_CLASSES = {
    r"\d": "0-9",
    r"\w": "0-9A-Za-z_",
    r"\s": r" \t\n\f\r",
    "[:digit:]": "0-9",
    "[:word:]": "0-9A-Za-z_",
    "[:alpha:]": "A-Za-z",
    "[:alnum:]": "0-9A-Za-z",
    "[:upper:]": "A-Z",
    "[:lower:]": "a-z",
    "[:xdigit:]": "0-9A-Fa-f",
    "[:space:]": r" \t\n\v\f\r",
    "[:blank:]": r" \t",
    "[:punct:]": r"!-/:-@\[-`{-~",
    "[:graph:]": "!-~",
    "[:print:]": " -~",
    "[:cntrl:]": r"\u0000-\u001f\u007f",
    "[:ascii:]": r"\u0000-\u007f",
}
_COMPLEMENTS = {
    r"\D": ["\0/", ":\U0010ffff"],
    r"\W": ["\0/", ":@", "[^", "``", "{\U0010ffff"],
    r"\S": ["\0\x08", "\v\v", "\x0e\x1f", "!\U0010ffff"],
}
"""The first and last character of each range, for use within brackets."""
_WORD = "[0-9A-Za-z_]"
_ANYWHERE = {
    r"\b": f"(?:(?<={_WORD})(?!{_WORD})|(?<!{_WORD})(?={_WORD}))",
    r"\B": f"(?:(?<={_WORD})(?={_WORD})|(?<!{_WORD})(?!{_WORD}))",
}


@dataclass(frozen=True)
class Flavour:
    engine: str
    end_of_text: str
    code_point: Callable[[int], str]
    lacks: tuple[str, ...] = ()
    """The beginnings of constructs that cannot be made to mean the same."""


def respelled(regex: str, flags: str, flavour: Flavour) -> tuple[str, bool]:
    """A pattern that needs no flag but the one for case, and whether it needs that."""
    if leading := _LEADING_FLAGS.match(regex):
        regex, flags = regex[leading.end() :], flags + leading[1]
    outside: Mapping[str, str] = _ANYWHERE | {
        ".": r"(?:[^\n]|\n)" if "s" in flags else r"[^\n]",
        "^": r"(?<![^\n])" if "m" in flags else "^",
        "$": r"(?![^\n])" if "m" in flags else flavour.end_of_text,
        r"\z": flavour.end_of_text,
    }
    parts: list[str] = []
    in_class = False
    for previous, token in pairwise(["", *_TOKEN.findall(regex)]):
        sets_flags = token.startswith("(?") and not token.endswith(">") and not in_class
        if sets_flags or token.startswith(("[:^", "[:<", "[:>", *flavour.lacks)):
            raise CheckError(f"'{token}' in a regex is not supported on {flavour.engine}")
        if token.startswith(r"\x") and len(token) > 2:
            parts.append(flavour.code_point(int(token[2:].strip("{}"), 16)))
        elif re.fullmatch(r"\\(0|\d\d+)", token):
            parts.append(flavour.code_point(int(token[1:], 8)))
        elif token.startswith(r"\Q"):
            parts += [
                letter if letter.isalnum() else flavour.code_point(ord(letter))
                for letter in token[2:].removesuffix(r"\E")
            ]
        elif in_class:
            in_class = not (token.endswith("]") and token[0] in "[]" and not token.startswith("[:"))
            parts.append(_within_brackets(token, previous, flavour))
        elif token.lower() in _CLASSES and token[0] == "\\":
            parts.append(f"[{'^' * token[1].isupper()}{_CLASSES[token.lower()]}]")
        else:
            in_class = token[0] == "[" and not token.startswith("[:")
            parts.append("(" if token.startswith("(?") else outside.get(token, token))
    return "".join(parts), "i" in flags


def _within_brackets(token: str, previous: str, flavour: Flavour) -> str:
    if token in _COMPLEMENTS:
        return "".join("-".join(flavour.code_point(ord(end)) for end in ends) for ends in _COMPLEMENTS[token])
    starts_no_range = token == "-" and (previous in _CLASSES or previous in _COMPLEMENTS)
    is_special = starts_no_range or (token[0] in "[&" and not token.startswith("[:"))
    return _CLASSES.get(token) or (f"\\{token}" if is_special else token)
