"""Any value that an engine returns, as something that JSON and Dagster can store."""

import json
import math
import re
from collections.abc import Mapping
from datetime import date, time
from decimal import Decimal
from typing import Any

MAX_VALUE_LENGTH = 500
_LARGEST_EXACT_FLOAT = 2**53
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")

Plain = str | int | float | bool | None


def harmless(value: object) -> str:
    """Text on one line, in which no character can steer a terminal or break XML."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), str(value))


def plain(value: Any) -> Plain:
    """A number stays a number only if every reader would get all its digits."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int | Decimal):
        exact = Decimal(value)
        if exact.is_finite() and abs(exact) <= _LARGEST_EXACT_FLOAT and Decimal(repr(float(exact))) == exact:
            return value if isinstance(value, int) else float(exact)
        return f"{exact:f}"
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else json.dumps(value)
    text = _text(value)
    return text if len(text) <= MAX_VALUE_LENGTH else f"{text[: MAX_VALUE_LENGTH - 1]}…"


def _text(value: Any) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes | bytearray):
        return f"0x{value[:MAX_VALUE_LENGTH].hex()}"
    if isinstance(value, Mapping | list | tuple):
        return json.dumps(plain_tree(value), ensure_ascii=False)
    return str(value)


def plain_tree(value: Any) -> Any:
    """As `plain`, but dicts and lists stay what they are."""
    if isinstance(value, Mapping):
        return {str(plain(key)): plain_tree(item) for key, item in value.items()}
    return [plain_tree(item) for item in value[:MAX_VALUE_LENGTH]] if isinstance(value, list | tuple) else plain(value)
