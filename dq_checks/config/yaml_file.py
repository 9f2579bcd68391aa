"""Reads YAML into lists and dicts that remember their lines.

Scalars stay the text that was typed, because only the column that a value is meant for can tell whether
`NO` is Norway and `010` a code. Only null is interpreted.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from dq_checks.errors import ConfigError, Problem

MAX_FILE_BYTES = 20_000_000
MAX_DEPTH = 50
MAX_VALUES = 2_000_000
"""In one file, counting each use of an alias in full, and a long text as one value for each 100 characters."""
TOO_DEEP = f"is nested deeper than the limit of {MAX_DEPTH} levels"
TOO_MANY = f"holds more than the limit of {MAX_VALUES:,} values, aliases included"

_NULLS = {"", "~", "null", "Null", "NULL"}


class LinedDict(dict[str, Any]):
    lines: dict[str, int]
    is_anchored = False


class LinedList(list[Any]):
    lines: list[int]
    is_anchored = False


def read_documents(path: Path) -> list[Any]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)  # a pipe has no size to ask for
        if len(content) > MAX_FILE_BYTES:
            raise ConfigError([Problem(str(path), None, f"is larger than the limit of {MAX_FILE_BYTES:,} bytes")])
        return list(_Builder(str(path), yaml.parse(content, yaml.CBaseLoader)).documents())
    except OSError as error:
        problem = Problem(str(path), None, f"cannot be read: {error.strerror}")
    except yaml.reader.ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        problem = Problem(str(path), line, f"is not UTF-8 text ({error.reason}); save it as UTF-8")
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = Problem(str(path), line, f"is not valid YAML: {error.problem}{_hint(error, content, line)}")
    raise ConfigError([problem])


def _hint(error: yaml.MarkedYAMLError, content: bytes, line: int) -> str:
    lines = content.splitlines()
    if b"\t" in b"".join(lines[line - 1 : line]):
        return "; indent with spaces, not tabs"
    if "\xa0".encode() in b"".join(lines[max(line - 2, 0) : line]):
        return "; this line or the one above has a no-break space, where YAML needs a plain one"
    if content.lstrip().startswith(b"```"):
        return "; remove the Markdown fence"
    if "escape" in str(error.problem):
        return "; put a text with backslashes in single quotes"
    return f" ({error.context} on line {error.context_mark.line + 1})" if error.context_mark else ""


class _Builder:
    def __init__(self, file: str, events: Iterator[Any]) -> None:
        self._file = file
        self._events = events
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._deepest = 0
        self._values = 0

    def documents(self) -> Iterator[Any]:
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                yield self._value(next(self._events), depth=0)

    def _value(self, event: Any, depth: int) -> Any:
        value: Any
        before, deepest_before = self._values, self._deepest
        self._deepest = depth
        self._values += 1
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._refusal(event, f"the anchor '{event.anchor}' is not defined above this line")
            value, size, height = self._anchors[str(event.anchor)]
            self._values += size
            self._deepest += height
        elif isinstance(event, yaml.ScalarEvent):
            value = None if event.implicit[0] and event.value in _NULLS else event.value
            self._values += len(event.value) // 100
        elif depth <= MAX_DEPTH:
            value = self._list(depth) if isinstance(event, yaml.SequenceStartEvent) else self._dict(depth)
            value.is_anchored = bool(event.anchor)
        if self._deepest > MAX_DEPTH:
            raise self._refusal(event, TOO_DEEP)
        if self._values > MAX_VALUES:
            raise self._refusal(event, TOO_MANY)
        if event.anchor and not isinstance(event, yaml.AliasEvent):
            self._anchors[event.anchor] = value, self._values - before, self._deepest - depth
        self._deepest = max(self._deepest, deepest_before)
        return value

    def _list(self, depth: int) -> LinedList:
        items = LinedList()
        items.lines = []
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            items.lines.append(event.start_mark.line + 1)
            items.append(self._value(event, depth + 1))
        return items

    def _dict(self, depth: int) -> LinedDict:
        entries = LinedDict()
        entries.lines = {}
        written: set[str] = set()
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            key = self._value(event, depth + 1)
            if isinstance(key, list | dict):
                raise self._refusal(event, "a value that starts with '{{' or '{table}' must be put in quotes")
            key = "null" if key is None else key
            value = self._value(next(self._events), depth + 1)
            if key == "<<":
                self._merge(entries, value, event)
            elif key in written:
                raise self._refusal(event, f"'{key}' is written twice; it is also on line {entries.lines[key]}")
            else:
                written.add(key)
                entries[key], entries.lines[key] = value, event.start_mark.line + 1
        return entries

    def _merge(self, entries: LinedDict, merged: Any, event: Any) -> None:
        for source in merged if isinstance(merged, list) else [merged]:
            if not isinstance(source, LinedDict):
                raise self._refusal(event, "'<<' takes a mapping, or a list of mappings")
            for key in source:
                if key not in entries:
                    entries[key], entries.lines[key] = source[key], source.lines[key]

    def _refusal(self, event: Any, message: str) -> ConfigError:
        return ConfigError([Problem(self._file, event.start_mark.line + 1, message)])
