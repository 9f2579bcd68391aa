"""The SQL that engines spell differently. All other SQL in the package is standard."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal

from dq_checks.errors import CheckError
from dq_checks.sql.tree import Column, Costly, Secret, Sql, all_of, joined, literal, sql
from dq_checks.sql.types import BIGINT, DOUBLE, TEXT, TIMESTAMP, DataType, Family

_WITHOUT_LENGTH = re.compile(r"(struct|map|blob|bytea|binary)\b", re.IGNORECASE)
_ONE = {"quarter": "3 month"}
_MILLISECONDS = {"millisecond": 1, "second": 1000, "minute": 60_000, "hour": 3_600_000}


class Dialect:
    """DuckDB's spellings; another engine overrides those in which it differs."""

    name = "duckdb"
    """As sqlglot knows it."""
    list_length = "length"
    knows_lengths = True
    """It has statistics on the lengths of text."""
    longest_list: float = 1000
    """The time that DuckDB takes to plan an IN grows with the square of its list."""
    changes_something = re.compile(
        r"nextval|setval|(force_)?checkpoint|(en|dis)able_\w+|truncate_duckdb_logs|write_log|(db|dsd)gen|query"
        r"|\w*_execute\w*|ducklake_\w+|start_ui\w*|load_aws_credentials"
        r"|copy_dir|\w*_(compact|attach)\w*|(create|drop|register)_\w*(index|secret|resource)\w*"
    )
    """Functions that a SELECT can call and that write, or run SQL of their own, even where a transaction only reads."""

    def identifier(self, *names: str) -> Sql:
        return Sql(".".join('"' + name.replace('"', '""') + '"' for name in names))

    def string(self, text: str) -> Sql:
        pieces = ["'" + piece.replace("'", "''") + "'" for piece in text.split("\0")]
        return Sql(pieces[0] if len(pieces) == 1 else f"({' || chr(0) || '.join(pieces)})", type=TEXT)

    def time(self, moment: date) -> Sql:
        if not isinstance(moment, datetime):
            return Sql(f"DATE '{moment}'")
        return Sql(f"{'TIMESTAMPTZ' if moment.tzinfo else 'TIMESTAMP'} '{moment}'")

    def cast(self, value: Sql, type: DataType) -> Sql:
        name = Secret(type.name) if "ENUM(" in type.name else type.name
        return Sql("CAST(", value, " AS ", name, ")", type=type)

    def as_text(self, value: Sql) -> Sql:
        if value.type.spelling:
            return sql("strftime({}, {})", value, self.string(value.type.spelling), type=TEXT)
        return value if value.type.family is Family.TEXT else self.cast(value, TEXT)

    def is_nan(self, value: Sql) -> Sql:
        return sql("({} = CAST('NaN' AS DOUBLE))", value)

    def is_finite(self, value: Sql) -> Sql:
        return sql("isfinite({})", value)

    def ratio(self, numerator: Sql, denominator: Sql) -> Sql:
        """The float nearest to an exact number divided by a count, or NULL if the count is 0."""
        if not numerator.type.scale:
            return sql("({} / nullif({}, 0))", self.cast(numerator, DOUBLE), denominator, type=DOUBLE)
        # As a float, 0.6 / 3 is not 0.2, but 6 / 30 is.
        unit = Sql(f"1e{numerator.type.scale}")
        return sql(
            "(round({0} * {2}) / (nullif({1}, 0) * {2}))", self.cast(numerator, DOUBLE), denominator, unit, type=DOUBLE
        )

    def digest(self, keys: Sequence[Sql]) -> Sql:
        """A number that is the same for equal keys, and seldom for others."""
        return sql("hash({})", joined(keys))

    def rough_distinct_count(self, column: Sql) -> Sql:
        return sql("approx_count_distinct({})", column)

    def groups_exactly(self, column: Sql) -> Sql:
        """An aggregate that is false if GROUP BY could merge values that can be told apart, as under a collation."""
        if column.type.family is not Family.TEXT:
            return Sql("TRUE")
        return sql("hash(coalesce({0}, min({1}))) = hash(encode({0}))", self.string("Aa\u0301"), column)

    def finished(self, query: Sql) -> Sql:
        """A last look at a whole query, for nodes that are made without a dialect."""
        return query

    def rounded(self, value: Sql, decimals: int) -> Sql:
        # A single-precision number would otherwise round to a value that no double has.
        operand = self.cast(value, DOUBLE) if value.type.is_float else value
        return sql("round({}, {})", operand, decimals, type=operand.type)

    def summable(self, value: Sql) -> Sql:
        """A number in a type whose sum cannot overflow."""
        return sql("CAST({} AS BIGNUM)", value) if "HUGEINT" in value.type.name else value

    def comparable(self, value: Sql) -> Sql:
        """A value in a form that can be grouped by."""
        return value

    def length(self, value: Sql) -> Sql:
        """The characters of a text, or the items of a list."""
        if value.type.is_list:
            return Sql(self.list_length, "(", value, ")", type=BIGINT)
        if _WITHOUT_LENGTH.match(value.type.name):
            raise CheckError("a struct, a map or binary data has no length in characters")
        return sql("length({})", self.as_text(value), type=BIGINT)

    def matches(self, value: Sql, regex: str, flags: str = "") -> Sql:
        """Whether the pattern occurs anywhere in the value. `flags` is any of i, m and s."""
        pattern = f"(?{flags}){regex}" if flags else regex
        return Costly(sql("regexp_matches({}, {})", self.as_text(value), self.string(pattern)))

    def is_like(self, value: Sql, pattern: str) -> Sql:
        return Costly(sql("({} LIKE {})", self.as_text(value), self.string(pattern)))

    def is_json(self, value: Sql) -> Sql:
        text = self.as_text(value)
        # DuckDB's reader lets NaN, Infinity and trailing commas through.
        outside_strings = sql("regexp_replace({}, {}, '0', 'g')", text, self.string(r'"(?:[^"\\]|\\.)*"|null'))
        lenient = self.matches(outside_strings.typed(TEXT), r",\s*[\]}]|[nNiI]")
        return sql("(json_valid({}) AND NOT {})", text, lenient)

    def is_in(self, value: Sql, members: list[Sql]) -> Sql:
        is_plain = isinstance(value, Column) and value.type.family in (Family.TEXT, Family.INTEGER)
        if is_plain and len(members) > self.longest_list:
            return sql("({} IN (VALUES ({})))", value, joined(members, "), ("))
        return sql("({} IN ({}))", value, joined(members))

    def occurs_in(self, keys: Sequence[Sql], query: Sql, columns: Sequence[Sql]) -> Sql:
        """Never NULL. On text DuckDB answers IN twice as fast as EXISTS, but it takes only one key of one type."""
        if len(keys) == 1 and keys[0].type.family is columns[0].type.family:
            return sql("coalesce({} IN ({}), FALSE)", keys[0], query)
        return self._exists_in(keys, query, columns)

    def _exists_in(self, keys: Sequence[Sql], query: Sql, columns: Sequence[Sql]) -> Sql:
        matches = all_of(*(sql("{} = {}", column, key) for column, key in zip(columns, keys, strict=True)))
        return sql("EXISTS (SELECT 1 FROM ({}) AS dq_parent WHERE {})", query, matches)

    def quantile(self, value: Sql, fraction: Decimal, among: Sequence[Decimal] = ()) -> Sql:
        # On a decimal, DuckDB would cut the interpolated value to the column's scale.
        operand = self.cast(value, DOUBLE) if value.type.is_number else value
        if among:
            fractions = joined(map(literal, among))
            return sql("quantile_cont({}, [{}])[{}]", operand, fractions, among.index(fraction) + 1, type=operand.type)
        return sql("quantile_cont({}, {})", operand, fraction, type=operand.type)

    def truncated(self, time: Sql, part: str) -> Sql:
        if time.type.family is Family.TIMESTAMPTZ and part in _MILLISECONDS:
            # date_trunc would merge the two hours that read alike when the clocks go back.
            local = self.cast(time, TIMESTAMP)
            return sql("({} - ({} - {}))", time, local, self.truncated(local, part), type=time.type)
        return self.cast(sql("date_trunc({}, {})", self.string(part), time), time.type)

    def shifted(self, time: Sql, amount: Sql, part: str) -> Sql:
        return Sql("(", time, " + ", amount, f" * INTERVAL '{_ONE.get(part, f'1 {part}')}')", type=time.type)

    def periods_between(self, first: Sql, last: Sql, part: str) -> Sql:
        """Both times are the start of a period."""
        if last.type.family is Family.TIMESTAMPTZ and part in _MILLISECONDS:
            return sql("((epoch_ms({}) - epoch_ms({})) // {})", last, first, _MILLISECONDS[part], type=BIGINT)
        return sql("date_diff({}, {}, {})", self.string(part), first, last, type=BIGINT)

    def integers_to(self, last: Sql, step: int) -> Sql:
        """In a SELECT list, makes one row for each of 0, step, ... up to `last`."""
        return sql("unnest(generate_series(0, {}, {}))", last, step, type=BIGINT)

    def set_timezone(self, zone: str) -> Sql:
        return sql("SET TimeZone = {}", self.string(zone))
