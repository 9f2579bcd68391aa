"""Where PostgreSQL's SQL differs from DuckDB's."""

import re
from collections.abc import Sequence
from decimal import Decimal

from dq_checks.errors import CheckError
from dq_checks.measures import Aggregate, SameValue, only_where
from dq_checks.sql import (
    BIGINT,
    DOUBLE,
    TEXT,
    TIMESTAMP,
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

_REGEX = Flavour("PostgreSQL", "$", lambda code: f"\\U{code:08x}", lacks=(r"\p", r"\P"))
_SECONDS: dict[str, int | Decimal] = {
    "millisecond": Decimal("0.001"),
    "second": 1,
    "minute": 60,
    "hour": 3600,
    "day": 86_400,
    "week": 604_800,
}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}


class PostgresDialect(Dialect):
    name = "postgres"
    list_length = "cardinality"
    knows_lengths = False
    longest_list = float("inf")
    changes_something = re.compile(
        r"nextval|setval|lo_\w+|dblink\w*|set_config|(query|cursor)_to_xml\w*|ts_(stat|rewrite)|crosstab\d?"
        r"|pg_(file|advisory|try_advisory|terminate|cancel|reload|rotate|create|drop|copy|switch"
        r"|promote|backup|stat_reset|logical|replication|wal_replay|notify)\w*"
    )

    def __init__(self, version: int) -> None:
        self._version = version

    def string(self, text: str) -> Sql:
        if "\0" in text:
            raise CheckError("a NUL character in a value is not supported on PostgreSQL")
        return super().string(text)

    def cast(self, value: Sql, type: DataType) -> Sql:
        return Sql("CAST(", value, f" AS {'DOUBLE PRECISION' if type is DOUBLE else type.name})", type=type)

    def as_text(self, value: Sql) -> Sql:
        is_padded = value.type.name.startswith(("character(", "bpchar")) or value.type.name == "character"
        return self.cast(value, TEXT) if is_padded else super().as_text(value)

    def is_nan(self, value: Sql) -> Sql:
        return sql("({} = 'NaN')", self.cast(value, DOUBLE) if value.type.is_float else value)

    def is_finite(self, value: Sql) -> Sql:
        return sql("(abs({}) < 'Infinity')", value if value.type.holds_nan else self.cast(value, DOUBLE))

    def ratio(self, numerator: Sql, denominator: Sql) -> Sql:
        return self.cast(
            sql("(CAST({} AS NUMERIC) * 1.00000000000000000000 / nullif({}, 0))", numerator, denominator), DOUBLE
        )

    def rounded(self, value: Sql, decimals: int) -> Sql:
        if not value.type.is_float:
            return sql("round(CAST({} AS NUMERIC), {})", value, decimals, type=value.type)
        # Through text, since a direct cast keeps only 15 digits.
        return self.cast(
            sql("round(CAST(CAST({} AS TEXT) AS NUMERIC), {})", self.cast(value, DOUBLE), min(decimals, 14)), DOUBLE
        )

    def comparable(self, value: Sql) -> Sql:
        return self.as_text(value) if value.type.family is Family.OTHER else value

    def digest(self, keys: Sequence[Sql]) -> Sql:
        if any(key.type.family is not Family.INTEGER for key in keys):
            return sql("hash_record_extended(ROW({}), 0)", joined(keys))
        number, *others = (self.cast(key, BIGINT) for key in keys)
        for other in others:  # unlike a hash, this keeps rows that are nearly in order cheap to sort
            number = sql("(({} << {}) # {})", number, 64 // len(keys), other)
        return number

    def rough_distinct_count(self, column: Sql) -> Sql:
        return sql("count(DISTINCT {})", column)

    def groups_exactly(self, column: Sql) -> Sql:
        return Sql("FALSE") if column.type.name == "numeric" else TRUE  # 1.0 and 1.00

    def matches(self, value: Sql, regex: str, flags: str = "") -> Sql:
        pattern, ignores_case = respelled(regex, flags, _REGEX)
        template = "({} ~* {})" if ignores_case else "({} ~ {})"
        return Costly(sql(template, self.as_text(value), Respelled(self.string(pattern), regex)))

    def is_like(self, value: Sql, pattern: str) -> Sql:
        return Costly(sql("({} LIKE {} ESCAPE '')", self.as_text(value), self.string(pattern)))

    def is_json(self, value: Sql) -> Sql:
        if self._version < 16:
            raise CheckError("the format json is not supported on PostgreSQL before 16")
        return sql("({} IS JSON)", self.as_text(value))

    def occurs_in(self, keys: Sequence[Sql], query: Sql, columns: Sequence[Sql]) -> Sql:
        return self._exists_in(keys, query, columns)

    def quantile(self, value: Sql, fraction: Decimal, among: Sequence[Decimal] = ()) -> Sql:
        if not value.type.is_number:
            raise CheckError(f"a quantile of {value.type.name} is not supported on PostgreSQL")
        if among:
            template = "(percentile_cont(CAST(ARRAY[{}] AS DOUBLE PRECISION[])) WITHIN GROUP (ORDER BY {}))[{}]"
            return sql(
                template, joined(map(literal, among)), self.cast(value, DOUBLE), among.index(fraction) + 1, type=DOUBLE
            )
        return sql("percentile_cont({}) WITHIN GROUP (ORDER BY {})", fraction, self.cast(value, DOUBLE), type=DOUBLE)

    def periods_between(self, first: Sql, last: Sql, part: str) -> Sql:
        if part in _SECONDS:
            return self.cast(sql("floor(EXTRACT(EPOCH FROM {} - {}) / {})", last, first, _SECONDS[part]), BIGINT)
        months = [
            sql("(EXTRACT(YEAR FROM {0}) * 12 + EXTRACT(MONTH FROM {0}))", self.cast(t, TIMESTAMP))
            for t in (last, first)
        ]
        return self.cast(sql("floor(({} - {}) / {})", *months, _MONTHS[part]), BIGINT)

    def integers_to(self, last: Sql, step: int) -> Sql:
        return sql("generate_series(0, {}, {})", last, step, type=BIGINT)

    def finished(self, query: Sql) -> Sql:
        # Unlike IS NOT DISTINCT FROM, equal arrays can be found by hashing.
        return query.replaced(Aggregate, self._aggregate).replaced(
            SameValue, lambda same: sql("(ARRAY[{}] = ARRAY[{}])", *same.children)
        )

    def _aggregate(self, call: Aggregate) -> Sql:
        if call.argument is None:
            return call
        value, type = only_where(call.where, call.argument), call.argument.type
        if call.function == "sum" and type.is_float:
            return sql("sum({})", self.cast(value, DOUBLE))  # or a real would be summed as a real
        if call.function not in ("min", "max"):
            return call
        if type.family is Family.BOOLEAN:
            return Sql("bool_and(" if call.function == "min" else "bool_or(", value, ")")
        if type.name == "uuid":
            return Sql("CAST(", call.function, "(", self.as_text(value), ") AS uuid)")
        # Text is ordered by code point, as on the other engines.
        return Sql(call.function, "(", value, ' COLLATE "C")') if type.family is Family.TEXT else call
