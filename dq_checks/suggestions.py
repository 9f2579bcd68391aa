"""Writes a starter config from a profile. Every candidate is run, and only those that pass are kept."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import Any

import yaml

from dq_checks.api import asset_keys, instant, run_checks
from dq_checks.config.templates import has_jinja
from dq_checks.engines import Engine, Location
from dq_checks.engines.opening import connect
from dq_checks.errors import CheckError
from dq_checks.profiles import profile

Metrics = Mapping[str, Any]

_ENOUGH_ROWS = 20
_LARGEST_SET = {"string": 20, "integer": 8}
_FRESH_DAYS = 7
_FORMATS = ("uuid", "email", "url", "ip_address", "iso_date", "json")
_CALENDAR = {
    "month": (1, 12),
    "day": (0, 366),
    "hour": (0, 24),
    "minute": (0, 59),
    "second": (0, 60),
    "quarter": (1, 4),
    "week": (0, 53),
}
_CALENDAR_NAME = re.compile(
    r"(^|_)(year|yr|month|day|weekday|dow|hour|minute|second|quarter|week|date|epoch|timestamp)($|_)"
)
_KEY_NAME = re.compile(r"(^|_)(id|no|number|code)$|key$")


@dataclass(frozen=True)
class _Candidate:
    asset: str
    column: str | None
    kind: str
    arguments: dict[str, Any]
    reason: str


def suggest(
    database: Any,
    assets: str | Iterable[str] = (),
    *,
    schema: str | None = None,
    now: datetime | str | None = None,
    hide_values: bool = False,
) -> str:
    """A commented config, as YAML, for some tables or by default all. It passes on the data as it is."""
    moment = instant(now)
    with connect(database) as engine:
        tables = profile(engine, assets, schema=schema, hide_values=hide_values).tables
        names: dict[str, list[str]] = {}
        for key in asset_keys(engine, schema):
            with suppress(CheckError):  # a table that cannot be read is just no parent
                names[key] = list(engine.find(Location.of_key(key, schema)).columns)
        candidates = [
            _Candidate(key, column, *found)
            for key, table in tables.items()
            for column, entries in [
                (None, _for_table(table)),
                *((n, _for_column(c, key, names, moment)) for n, c in table["columns"].items()),
            ]
            for found in entries
        ]
        kept = _passing(candidates, engine, schema, moment)
    return "# Suggested from the data as it is now. Keep what you mean, and delete the rest.\nassets:\n" + "".join(
        _written(key, [candidate for candidate in kept if candidate.asset == key]) for key in tables
    )


Suggestion = tuple[str, dict[str, Any], str]


def _for_table(table: Metrics) -> Iterator[Suggestion]:
    types = {name: column["schema_type"] for name, column in table["columns"].items()}
    yield "expect_table_schema_to_match", {"allow_extra_columns": True, "columns": types}, "today's columns and types"
    yield "expect_table_row_count_to_be_between", {"min_value": 1}, f"it has {table['row_count']:,} rows"
    if table["duplicate_rows"] == 0 and table["row_count"]:
        yield "metric", {"metric": "duplicate_rows", "eq": 0}, "catches data that is loaded twice"


def _for_column(column: Metrics, asset: str, names: Mapping[str, list[str]], now: datetime) -> Iterator[Suggestion]:
    name, kind, values = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", column["name"]).lower(), column["type"], column["valids"]
    if not values:
        return
    if not column["nulls"]:
        yield "not_null", {}, "no value is missing"
    elif (
        least := _rounded(
            column["non_nulls_p"] - min(max(0.05, column["nulls_p"]), column["non_nulls_p"] / 2), ROUND_FLOOR
        )
    ) > 0:
        yield "not_null_proportion", {"at_least": least}, f"{column['non_nulls_p']:.1%} have a value"
    is_calendar, is_key = bool(_CALENDAR_NAME.search(name)), bool(_KEY_NAME.search(name))
    is_unique = kind in ("integer", "string") and not column["duplicates"] and (values >= _ENOUGH_ROWS or is_key)
    if is_unique and not is_calendar:
        yield "unique", {}, "no value repeats"
    if kind == "string" and not column["zero_length"]:
        yield from (
            ("expect_column_values_to_match_format", {"format": one}, "every value has this format") for one in _FORMATS
        )
    for parent, field in _likely_parents(column["name"], asset, names):
        yield "relationships", {"to": parent, "field": field}, "the names fit, and every value is found"
    if column["sensitive"]:
        return
    if kind == "datetime":
        yield from _freshness(column["max"], now) if isinstance(column["max"], date) else ()
    elif is_calendar and kind == "integer" and name in _CALENDAR:
        yield (
            "expect_column_values_to_be_between",
            dict(zip(("min_value", "max_value"), _CALENDAR[name], strict=True)),
            "a calendar number",
        )
    elif not is_calendar and _is_small_set(column) and not is_key:
        yield "accepted_values", {"values": sorted(column["topk"]["values"])}, "the values seen so far"
    elif not (is_calendar or is_key or is_unique) and kind in ("integer", "numeric"):
        yield from _ranges(column)


def _is_small_set(column: Metrics) -> bool:
    """A value that was seen only once suggests that more are to come."""
    if (
        column["type"] not in _LARGEST_SET
        or column["distinct"] > _LARGEST_SET[column["type"]]
        or column["non_duplicates"]
    ):
        return False
    return column["valids"] >= 5 * column["distinct"] and not any(
        has_jinja(str(value)) for value in column["topk"]["values"]
    )


def _ranges(column: Metrics) -> Iterator[Suggestion]:
    low, high, mean, spread = (Decimal(str(column[name] or 0)) for name in ("min", "max", "avg", "stddev"))
    room = max(high - low, abs(high) / 2, Decimal(1))
    bounds = {
        "min_value": _rounded(max(low - room, Decimal(0)) if low >= 0 else low - room, ROUND_FLOOR),
        "max_value": _rounded(high + room, ROUND_CEILING),
    }
    yield "expect_column_values_to_be_between", bounds, f"from {low.normalize():f} to {high.normalize():f} so far"
    if column["valids"] >= _ENOUGH_ROWS and mean and (mean + spread).is_finite():
        room = max(abs(mean) / 4, spread / 4, 4 * spread / Decimal(column["valids"]).sqrt())
        bounds = {"min_value": _rounded(mean - room, ROUND_FLOOR), "max_value": _rounded(mean + room, ROUND_CEILING)}
        yield (
            "expect_column_mean_to_be_between",
            bounds | {"severity": "warn"},
            f"{mean:.4g} now; catches a change of unit",
        )


def _rounded(value: Decimal | float, direction: str) -> int | float:
    rounded = Context(prec=2, rounding=direction).create_decimal(str(value))
    return int(rounded) if rounded == rounded.to_integral_value() else float(rounded)


def _freshness(newest: date, now: datetime) -> Iterator[Suggestion]:
    age = (now.date() - (newest.date() if isinstance(newest, datetime) else newest)).days
    if 0 <= age <= _FRESH_DAYS:
        arguments = {"datepart": "day", "interval": 2 * age + 2, "severity": "warn"}
        yield "expect_row_values_to_have_recent_data", arguments, "the data is fresh"


def _likely_parents(column: str, asset: str, names: Mapping[str, list[str]]) -> Iterator[tuple[str, str]]:
    """`customer_id` may refer to `customers.id`, `l_orderkey` to `orders.o_orderkey`, and a name to itself."""

    def stem(name: str) -> str:
        return re.sub(r"^[a-z]{1,2}_(?=.{3})|_", "", name.lower())

    for parent, fields in names.items():
        table = re.sub(r"^(dim|stg|raw)_|_|s$", "", re.sub("ies$", "y", parent.rpartition("/")[2].lower()))
        for field in fields if parent != asset else []:
            is_its_key = field == fields[0] and stem(field) not in ("id", "key", "name")
            if stem(column) == table + stem(field) or (is_its_key and stem(column) == stem(field)):
                yield parent, field


def _passing(candidates: list[_Candidate], engine: Engine, schema: str | None, now: datetime) -> list[_Candidate]:
    """Of the formats and the parents of a column, only the first that fits. A parent's key must be unique."""
    entries = []
    for position, one in enumerate(candidates):
        column = {"column_name": one.column} if one.column else {}
        entries.append(
            {
                "name": one.asset,
                "checks": [{"test_name": one.kind, "name": f"c{position}", "sample": 0, **column, **one.arguments}],
            }
        )
        if one.kind == "relationships":
            unique = {"unique": {"name": f"c{position}.parent", "column_name": one.arguments["field"], "sample": 0}}
            entries.append({"name": one.arguments["to"], "checks": [unique]})
    results = run_checks({"assets": entries}, engine, schema=schema, now=now).results
    failed = {result.check.partition(".")[0] for result in results if result.status != "pass"}
    first: dict[tuple[str, str | None, str], _Candidate] = {}
    for position, one in enumerate(candidates):
        if f"c{position}" not in failed:
            first.setdefault((one.asset, one.column, one.kind), one)
    return list(first.values())


def _written(asset: str, candidates: list[_Candidate]) -> str:
    lines = [f"  - name: {_inline(asset)}"]
    for column in dict.fromkeys(candidate.column for candidate in candidates):
        lines += ["    columns:"] * bool(column and "    columns:" not in lines)
        lines += [f"      - name: {_inline(column)}", "        checks:"] if column else ["    checks:"]
        indent = " " * (10 if column else 6)
        for one in (candidate for candidate in candidates if candidate.column == column):
            entry = one.arguments if one.kind == "metric" else {one.kind: one.arguments}
            if "columns" in one.arguments:
                block = yaml.safe_dump([entry], sort_keys=False, allow_unicode=True).splitlines()
                lines += [f"{indent}# {one.reason}", *(indent + line for line in block)]
            else:
                text = (
                    _inline(entry)
                    if one.kind == "metric"
                    else f"{one.kind}: {_inline(one.arguments)}"
                    if one.arguments
                    else one.kind
                )
                lines.append(f"{indent}- {text}  # {one.reason}")
    return "\n".join(lines) + "\n"


def _inline(value: Any) -> str:
    style = '"' if "\\n" in repr(value) or "\\r" in repr(value) else None
    return yaml.safe_dump(
        [value], default_flow_style=True, default_style=style, sort_keys=False, allow_unicode=True, width=2**30
    )[1:-2]
