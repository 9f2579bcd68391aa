"""Each metric that is one value, as an expression over aggregates."""

from decimal import Decimal

from dq_checks.measures import aggregate, count, deviation, distinct_count, only_where, quantile
from dq_checks.sql import DOUBLE, FALSE, Dialect, Family, Sql, all_of, is_null, negated, sql

QUANTILES = {f"p{percent}": Decimal(percent) / 100 for percent in (5, 25, 50, 75, 95)}
DISTINCTNESS = ("distinct", "duplicates", "non_duplicates")
FROM_THE_CATALOG = ("name", "type", "schema_type")
TABLE_METRICS = ("row_count", "col_count", "samples", "duplicate_rows", "duplicate_rows_p")
_COUNTS = (
    *("nulls", "non_nulls", "valids", "invalids", *DISTINCTNESS),
    *("zero_length", "non_zero_length", "zeros", "negatives", "positives", "trues", "falses"),
)
COLUMN_METRICS = (
    *(*FROM_THE_CATALOG, "total", "samples", *_COUNTS, *(f"{name}_p" for name in _COUNTS)),
    *("min", "max", "sum", "avg", "stddev", *QUANTILES, "min_length", "max_length", "avg_length", "stddev_length"),
)


def generic_type(column: Sql) -> str:
    names = {Family.INTEGER: "integer", Family.TEXT: "string", Family.ENUM: "string", Family.BOOLEAN: "boolean"}
    type = column.type
    return names.get(type.family) or ("numeric" if type.is_number else "datetime" if type.is_time else "other")


def denominator(name: str) -> str | None:
    """What a count is divided by for its `_p` twin, if it has one."""
    return "valids" if name in DISTINCTNESS else "samples" if name in (*_COUNTS, "duplicate_rows") else None


def is_valid(column: Sql, dialect: Dialect) -> Sql:
    """NaN and the infinities are invalid."""
    present = negated(is_null(column))
    return all_of(present, dialect.is_finite(column)) if column.type.may_be_nan else present


def valid_values(column: Sql, dialect: Dialect) -> Sql:
    return only_where(dialect.is_finite(column), column) if column.type.may_be_nan else column


def column_metrics(column: Sql, dialect: Dialect, summarized: Sql, all_quantiles: bool = False) -> dict[str, Sql]:
    """Those that the column's type has, but for the duplicates. `summarized` is what sums and the like are of."""
    valid, kind = is_valid(column, dialect), generic_type(column)

    def valid_and(template: str) -> Sql:
        return count(all_of(valid, sql(template, column)))

    metrics: dict[str, Sql] = {
        "total": count(),
        "samples": count(),
        "nulls": count(is_null(column)),
        "non_nulls": count(negated(is_null(column))),
        "valids": count(valid),
        "invalids": count(all_of(negated(is_null(column)), negated(valid)) if column.type.may_be_nan else FALSE),
    }
    if kind != "other":
        metrics["distinct"] = distinct_count(valid_values(column, dialect))
    if kind == "boolean":
        metrics |= {"trues": valid_and("{}"), "falses": valid_and("NOT {}")}
    elif kind == "datetime":
        metrics |= {"min": aggregate("min", column), "max": aggregate("max", column)}
    elif kind == "string":
        length = dialect.length(column)
        metrics |= {"zero_length": count(sql("({} = 0)", length)), "non_zero_length": count(sql("({} > 0)", length))}
        of_length = _statistics(length, dialect)
        metrics |= of_length | {f"{name}_length": value for name, value in of_length.items()}
    elif kind != "other":
        metrics |= {"zeros": valid_and("{} = 0"), "negatives": valid_and("{} < 0"), "positives": valid_and("{} > 0")}
        metrics |= _statistics(summarized, dialect) | {"sum": aggregate("sum", dialect.summable(summarized))}
        among = list(QUANTILES.values()) if all_quantiles else []
        metrics |= {name: quantile(summarized, fraction, dialect, among) for name, fraction in QUANTILES.items()}
    return metrics


def _statistics(value: Sql, dialect: Dialect) -> dict[str, Sql]:
    is_summable = value.type.is_exact and "HUGE" not in value.type.name
    mean = (
        dialect.ratio(aggregate("sum", value), count(negated(is_null(value))))
        if is_summable
        else aggregate("avg", dialect.cast(value, DOUBLE))
    )
    return {
        "min": aggregate("min", value),
        "max": aggregate("max", value),
        "avg": mean,
        "stddev": deviation(value, dialect),
    }
