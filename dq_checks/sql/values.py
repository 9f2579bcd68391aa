"""Turns values from a config, which are kept as the text that was typed, into literals of a column's type."""

import re
from datetime import date, datetime, tzinfo
from decimal import Decimal
from fractions import Fraction

from dateutil.parser import isoparse

from dq_checks.sql.dialect import Dialect
from dq_checks.sql.tree import Sql, literal
from dq_checks.sql.types import DOUBLE, DataType, Family

_NUMBER = re.compile(r"[-+]?(\d+(_\d+)*\.?\d*|\.\d+)(e[-+]?\d{1,3})?", re.IGNORECASE | re.ASCII)
_NOT_FINITE = re.compile(r"[-+]?\.(inf|nan)", re.IGNORECASE)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)? ?(Z|[-+]\d\d(:?\d\d)?)?)?")
_ISO_TIME = re.compile(r"\d\d:\d\d(:\d\d(\.\d+)?)?")
_YAML_BOOLEANS = {"yes": "true", "on": "true", "no": "false", "off": "false"}


def parse_number(text: str) -> Decimal | None:
    if _NOT_FINITE.fullmatch(text):
        return Decimal(text.replace(".", ""))
    return Decimal(text) if _NUMBER.fullmatch(text.strip()) else None


def parse_time(text: str) -> date | None:
    """A date or a datetime. Raises ValueError for one that is not in the calendar."""
    if not _ISO_DATE.fullmatch(text):
        return None
    try:
        return isoparse(text[:11] + text[11:].replace(" ", "")) if text[10:] else date.fromisoformat(text)
    except (ValueError, OverflowError):
        raise ValueError(f"'{text}' is not a real date") from None


def is_value(text: str) -> bool:
    """Whether a bound is a value; any other is SQL."""
    return parse_number(text) is not None or bool(_ISO_DATE.fullmatch(text) or _ISO_TIME.fullmatch(text))


def bound_literal(text: str, type: DataType, dialect: Dialect, zone: tzinfo) -> Sql:
    number = parse_number(text)
    if number is not None:
        if type.is_float or not number.is_finite():
            return dialect.cast(dialect.string(str(number)), type if type.is_float else DOUBLE)
        return literal(number)
    moment = parse_time(text)
    if moment and type.is_time:
        return dialect.time(_in_type(moment, type, zone))
    return dialect.string(text)


def member_literal(text: str, type: DataType, dialect: Dialect, zone: tzinfo) -> Sql | None:
    """None for a member that the column cannot hold, which therefore matches nothing."""
    if type.is_exact:
        number = parse_number(text)
        if number is not None and type.holds_nan and not number.is_finite():
            return dialect.string(str(number))
        if number is None or not _fits(number, type):
            return None
        return literal(Decimal(f"{number:.{type.scale}f}"))
    if type.family is Family.ENUM and text not in type.labels:
        return None
    if type.family in (Family.TEXT, Family.ENUM):
        return dialect.string(text)
    if (type.is_float and parse_number(text) is not None) or (type.is_time and _ISO_DATE.fullmatch(text)):
        return bound_literal(text, type, dialect, zone)
    if type.family is Family.BOOLEAN:
        text = _YAML_BOOLEANS.get(text.lower(), text)
    return dialect.cast(dialect.string(text), type)


def _fits(number: Decimal, type: DataType) -> bool:
    if not number.is_finite():
        return False
    scaled = Fraction(number) * Fraction(10) ** type.scale
    return scaled.denominator == 1 and abs(scaled) < Fraction(10) ** type.precision


def _in_type(moment: date, type: DataType, zone: tzinfo) -> date:
    """Gives the moment a zone exactly if the column has one, so that no row needs converting."""
    if type.family is Family.TIMESTAMPTZ:
        instant = moment if isinstance(moment, datetime) else datetime.combine(moment, datetime.min.time())
        return instant if instant.tzinfo else instant.replace(tzinfo=zone)
    if isinstance(moment, datetime) and moment.tzinfo:
        return moment.astimezone(zone).replace(tzinfo=None)
    return moment
