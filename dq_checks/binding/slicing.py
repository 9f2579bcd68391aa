"""Picks the rows of partitions out of a table."""

from collections.abc import Mapping, Sequence

from dq_checks.errors import CheckError
from dq_checks.measures import PARTITION, Partitioned, Rows, only_where
from dq_checks.partitions import Partition, Window, axes
from dq_checks.sql import TIMESTAMP, Dialect, Family, Sql, TableName, all_of, binary_search, joined, literal, sql


def sliced(table: TableName, values: Mapping[str, Sql], partitions: Sequence[Partition], dialect: Dialect) -> Rows:
    """`values` are the table's own for each dimension. With several partitions, each row says which is its own."""
    conditions: list[Sql] = []
    position = literal(0)
    for name, axis in axes(partitions).items():
        windows = [value for value in axis if isinstance(value, Window)]
        keys = [dialect.string(value) for value in axis if isinstance(value, str)]
        condition, index = (
            _in_windows(values[name], windows, dialect) if windows else _among(values[name], keys, dialect)
        )
        conditions.append(condition)
        position = index if position == literal(0) else sql("({} * {} + {})", position, len(axis), index)
    rows = Rows(table, all_of(*conditions))
    if len(partitions) == 1:
        return rows
    source = sql("({}) AS {}", rows.select(Sql("*"), sql("{} AS {}", position, PARTITION)), table.alias)
    return Rows(source, partitioned=Partitioned(len(partitions), table, dialect))


def lookup(values: Sequence[Sql]) -> Sql:
    """The value that belongs to a row's partition."""
    return binary_search([sql("{} < {}", PARTITION, index) for index in range(len(values))], values).typed(
        values[0].type
    )


def _among(value: Sql, keys: list[Sql], dialect: Dialect) -> tuple[Sql, Sql]:
    branches = joined((sql("WHEN {} THEN {}", key, index) for index, key in enumerate(keys)), " ")
    return dialect.is_in(value, keys), sql("CASE {} {} END", value, branches)


def _in_windows(value: Sql, windows: list[Window], dialect: Dialect) -> tuple[Sql, Sql]:
    if value.type.family in (Family.TEXT, Family.ENUM):
        value = dialect.cast(value, TIMESTAMP)
    if not value.type.is_time:
        raise CheckError(f"the partition expression is of type {value.type_name}, not a date or a time")
    starts, ends = zip(*(_bounds(window, value.type.family, dialect) for window in windows), strict=True)
    # Windows need not touch, as when holidays are left out.
    indexes = [
        literal(index)
        if end in starts[index + 1 : index + 2]
        else only_where(sql("{} < {}", value, end), literal(index))
        for index, end in enumerate(ends)
    ]
    within = sql("({0} >= {1} AND {0} < {2})", value, starts[0], ends[-1])
    return within, binary_search([sql("{} < {}", value, start) for start in starts], indexes)


def _bounds(window: Window, family: Family, dialect: Dialect) -> tuple[Sql, Sql]:
    if family is Family.TIMESTAMPTZ:
        return dialect.time(window.start), dialect.time(window.end)
    if family is Family.DATE:
        return dialect.time(window.start.date()), dialect.time(window.end.date())
    return dialect.time(window.start.replace(tzinfo=None)), dialect.time(window.local_end)
