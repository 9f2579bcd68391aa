"""Where Spark's SQL differs from DuckDB's."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal

from dq_checks.errors import CheckError
from dq_checks.measures import Aggregate, only_where
from dq_checks.sql import (
    BIGINT,
    DATE,
    DOUBLE,
    FALSE,
    TEXT,
    TIMESTAMP,
    TIMESTAMPTZ,
    TRUE,
    Costly,
    DataType,
    Dialect,
    Family,
    Respelled,
    Sql,
    joined,
    literal,
    sql,
)
from dq_checks.sql.regex import Flavour, respelled

_REGEX = Flavour("Spark", r"\z", lambda code: f"\\x{{{code:x}}}")
# Java's \v is a class, and repeating an alternative uses up its stack.
_IN_JAVA = {r"\v": r"\x0B", r"(?:[^\n]|\n)": "(?s:.)"}
_JAVA_TOKEN = re.compile(r"\(\?:\[\^\\n\]\|\\n\)|\\[pP]\{[^}]*\}|\\.", re.DOTALL)
_ESCAPES = {"\\": "\\\\", "'": "\\'", "\0": "\\u0000", "${": "$\\{"}
_TYPE_NAMES = {TEXT: "STRING", TIMESTAMP: "TIMESTAMP_NTZ", TIMESTAMPTZ: "TIMESTAMP_LTZ"}
_MICROSECONDS = {"millisecond": 1000, "second": 10**6, "minute": 60 * 10**6, "hour": 3600 * 10**6}
_DAYS = {"day": 1, "week": 7}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_CLOCK = {
    "hour": "hour({0}), 0, 0",
    "minute": "hour({0}), minute({0}), 0",
    "second": "hour({0}), minute({0}), floor(extract(SECOND FROM {0}))",
    "millisecond": "hour({0}), minute({0}), floor(extract(SECOND FROM {0}), 3)",
}


class SparkDialect(Dialect):
    name = "spark"
    list_length = "cardinality"
    knows_lengths = False
    longest_list = float("inf")

    def identifier(self, *names: str) -> Sql:
        return Sql(".".join("`" + name.replace("`", "``") + "`" for name in names))

    def string(self, text: str) -> Sql:
        for plain, escaped in _ESCAPES.items():
            text = text.replace(plain, escaped)
        return Sql(f"'{text}'", type=TEXT)

    def time(self, moment: date) -> Sql:
        if not isinstance(moment, datetime):
            return super().time(moment)
        return Sql(f"{'TIMESTAMP_LTZ' if moment.tzinfo else 'TIMESTAMP_NTZ'} '{moment}'")

    def cast(self, value: Sql, type: DataType) -> Sql:
        return Sql("CAST(", value, f" AS {_TYPE_NAMES.get(type, type.name)})", type=type)

    def as_text(self, value: Sql) -> Sql:
        return sql("rtrim({})", value, type=TEXT) if value.type.name.startswith("char(") else super().as_text(value)

    def is_finite(self, value: Sql) -> Sql:
        return sql("(abs({}) < CAST('Infinity' AS DOUBLE))", self.cast(value, DOUBLE))  # NaN is above it

    def rough_distinct_count(self, column: Sql) -> Sql:
        return sql("approx_count_distinct({}, 0.2)", column)  # a finer one has many more fields to compile

    def groups_exactly(self, column: Sql) -> Sql:
        return FALSE if "collate" in column.type.name else TRUE

    def comparable(self, value: Sql) -> Sql:
        return self.as_text(value) if re.search(r"\b(map<|variant\b)", value.type.name) else value

    def matches(self, value: Sql, regex: str, flags: str = "") -> Sql:
        pattern, ignores_case = respelled(regex, flags, _REGEX)
        pattern = "(?iu)" * ignores_case + _JAVA_TOKEN.sub(_in_java, pattern)
        return Costly(sql("({} RLIKE {})", self.as_text(value), Respelled(self.string(pattern), regex)))

    def is_like(self, value: Sql, pattern: str) -> Sql:
        return super().is_like(value, pattern.replace("\\", "\\\\"))  # Spark always has an escape character

    def is_json(self, value: Sql) -> Sql:
        # Spark stops reading after one value. What follows that cannot fit both into a list and into an object.
        template = (
            "((try_parse_json('[' || {0} || ']') IS NOT NULL) AND (try_parse_json({1} || {0} || {2}) IS NOT NULL))"
        )
        text = self.as_text(value)
        holds = sql(template, text, self.string('{"a":'), self.string("}"))
        return only_where(sql("{} IS NOT NULL", text), holds)

    def quantile(self, value: Sql, fraction: Decimal, among: Sequence[Decimal] = ()) -> Sql:
        if not value.type.is_number:
            raise CheckError(f"a quantile of {value.type.name} is not supported on Spark")
        operand = self.cast(value, DOUBLE)
        if among:
            fractions = joined(self.cast(literal(one), DOUBLE) for one in among)
            return sql("percentile({}, array({}))[{}]", operand, fractions, among.index(fraction), type=DOUBLE)
        return sql("percentile({}, {})", operand, fraction, type=DOUBLE)

    def truncated(self, time: Sql, part: str) -> Sql:
        if time.type.family is Family.TIMESTAMPTZ:
            return sql("date_trunc({}, {})", self.string(part), time, type=time.type)
        # date_trunc would go through the session's zone, which lacks the hour in which the clocks go forward.
        if part in _CLOCK:
            template = "make_timestamp_ntz(year({0}), month({0}), day({0}), " + _CLOCK[part] + ")"
            return self.cast(sql(template, self.cast(time, TIMESTAMP)), time.type)
        day = self.cast(time, DATE)
        return self.cast(day if part == "day" else sql("trunc({}, {})", day, self.string(part)), time.type)

    def shifted(self, time: Sql, amount: Sql, part: str) -> Sql:
        is_zoned = time.type.family is Family.TIMESTAMPTZ
        amount = self.cast(amount, BIGINT)
        if is_zoned and part in _MICROSECONDS:  # an interval would count 24 hours as a day of the calendar
            return sql("timestamp_micros(unix_micros({}) + {} * {})", time, amount, _MICROSECONDS[part], type=time.type)
        start = time if is_zoned else self.cast(time, TIMESTAMP)
        return sql("({} + {} * {})", start, amount, _interval(part), type=time.type)

    def periods_between(self, first: Sql, last: Sql, part: str) -> Sql:
        if last.type.family is Family.TIMESTAMPTZ and part in _MICROSECONDS:
            return sql("((unix_micros({}) - unix_micros({})) DIV {})", last, first, _MICROSECONDS[part], type=BIGINT)
        if part in _MONTHS:
            months = (sql("(year({0}) * 12 + month({0}))", self.cast(time, DATE)) for time in (last, first))
            return sql("(({} - {}) DIV {})", *months, _MONTHS[part], type=BIGINT)
        local = (self.cast(time, TIMESTAMP) for time in (last, first))
        if part in _DAYS:
            return sql("(datediff({}, {}) DIV {})", *(self.cast(t, DATE) for t in local), _DAYS[part], type=BIGINT)
        return sql("(({} - {}) DIV {})", *local, _interval(part), type=BIGINT)

    def integers_to(self, last: Sql, step: int) -> Sql:
        return sql("explode(CASE WHEN {0} >= 0 THEN sequence(0L, {0}, {1}L) END)", last, step, type=BIGINT)

    def set_timezone(self, zone: str) -> Sql:
        return sql("SET TIME ZONE {}", self.string(zone))

    def finished(self, query: Sql) -> Sql:
        return query.replaced(Aggregate, self._aggregate)

    def _aggregate(self, call: Aggregate) -> Sql:
        if call.argument is None:
            return call
        value, type = only_where(call.where, call.argument), call.argument.type
        if call.function == "sum" and type.name == "bigint":  # it would be summed as a bigint
            return sql("sum(CAST({} AS DECIMAL(28, 0)))", value)
        if call.function == "avg" and type.is_exact:  # of a decimal it would have only four more digits
            return sql("avg({})", self.cast(value, DOUBLE))
        return call


def _interval(part: str) -> Sql:
    if part in _MICROSECONDS:
        return Sql(f"INTERVAL '{Decimal(_MICROSECONDS[part]) / 10**6}' SECOND")
    return Sql(f"INTERVAL '{_DAYS[part]}' DAY" if part in _DAYS else f"INTERVAL '{_MONTHS[part]}' MONTH")


def _in_java(match: re.Match[str]) -> str:
    token = match[0]
    if token[:3] in (r"\p{", r"\P{") and not re.fullmatch(r"[CLMNPSZ][a-z]?", token[3:-1]):
        raise CheckError(f"'{token}' in a regex is not supported on Spark")
    return _IN_JAVA.get(token, token)
