"""Small pieces of the sentences that users read."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from difflib import get_close_matches


class Hidden:
    """Stands in for a sensitive value."""

    def __repr__(self) -> str:
        return "<hidden>"


HIDDEN = Hidden()


def nearest(name: str, candidates: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_folded = {candidate.casefold(): candidate for candidate in candidates}
    matches = get_close_matches(name.casefold(), by_folded, n=1, cutoff=cutoff)
    return by_folded[matches[0]] if matches else None


def suggestion(name: str, candidates: Iterable[str], cutoff: float = 0.6) -> str:
    """The end of a sentence about an unknown name: empty when nothing is near."""
    match = nearest(name, candidates, cutoff)
    return f"; did you mean '{match}'?" if match else ""


def sentence(text: str) -> str:
    """Capitalises a leading article, but never the name of a column."""
    return text[0].upper() + text[1:] if text.startswith(("the ", "there ")) else text


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[object], most: int = 8) -> str:
    shown = ", ".join(map(displayed, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def displayed(value: object) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, float):
        return f"{value:,.15g}"
    if isinstance(value, int | Decimal) and not isinstance(value, bool):
        return f"{Decimal(value):,f}"
    return str(value)
