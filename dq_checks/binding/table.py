"""A table as one check sees it."""

import re
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from datetime import datetime
from functools import cached_property
from zoneinfo import ZoneInfo

from dq_checks.binding.catalog import Catalog, unquoted
from dq_checks.binding.slicing import lookup, sliced
from dq_checks.errors import CheckError
from dq_checks.measures import Rows
from dq_checks.options import Options
from dq_checks.partitions import OneAtATime, Partition, Window
from dq_checks.sql import (
    DATE,
    TIMESTAMP,
    TIMESTAMPTZ,
    Column,
    DataType,
    Family,
    Fragment,
    Secret,
    Sql,
    all_of,
    sql,
)
from dq_checks.sql.fragments import Piece, read_fragment, split_list
from dq_checks.sql.values import bound_literal, is_value, member_literal
from dq_checks.wording import suggestion

_CLOCK_TYPES = {"today": DATE, "now": TIMESTAMPTZ, "local_now": TIMESTAMP}
_CONSTANTS = {"true", "false", "null", "current_date", "current_timestamp", "localtimestamp"}


class Table:
    """An asset's table as one check sees it: filtered, grouped and in the check's time zone."""

    def __init__(self, catalog: Catalog, asset: str, options: Options, partitions: Sequence[Partition] = ()) -> None:
        self.catalog = catalog
        self.asset = asset
        self.options = options
        self.partitions = partitions
        self.schema = catalog.schema(asset)
        self.dialect = catalog.engine.dialect
        self.zone = ZoneInfo(options.timezone)
        self.is_sliced = bool(partitions and self.schema.target.partition_by and options.scope != "table")
        """It has only the rows of the partitions."""

    @cached_property
    def unfiltered(self) -> Rows:
        if not self.is_sliced:
            return Rows(self.schema.stored.name)
        return self.schema.slice_of(self.partitions, self._slice)

    def _slice(self) -> Rows:
        whole = Table(self.catalog, self.asset, self.options)
        values = {name: whole.column(text) for name, text in (self.schema.target.partition_by or {}).items()}
        return sliced(self.schema.stored.name, values, self.partitions, self.dialect)

    @cached_property
    def rows(self) -> Rows:
        filters = (self.fragment(text, this=self.schema.stored.name) for text in self.options.filters)
        return self.unfiltered.narrowed(all_of(*filters))

    def across_partitions(self) -> "Table":
        """The same, with the rows of every partition."""
        table = Table(self.catalog, self.asset, self.options, self.partitions)
        table.is_sliced = False
        return table

    def one_partition_at_a_time(self) -> None:
        if len(self.partitions) > 1 and self.is_sliced:
            raise OneAtATime

    @cached_property
    def groups(self) -> dict[str, Sql]:
        return self.columns(self.options.group_by)

    @property
    def group_keys(self) -> list[Sql]:
        return list(self.groups.values())

    @property
    def key(self) -> dict[str, Sql]:
        """The key only labels failing rows, so a column that is gone from it costs no verdict."""
        return {column.name: column for column in map(self.schema.find, self.schema.target.key) if column}

    @property
    def alias(self) -> Sql:
        """Derived rows go by the table's name, so that a user's `orders.id` still finds its column."""
        return self.schema.stored.name.alias

    def other(self, asset: str | None, where: str | None = None, group_by: Sequence[str] = ()) -> "Table":
        """Another asset's table, or this one afresh."""
        options = self.options.model_copy(update={"where": None, "row_condition": where, "group_by": group_by})
        return Table(self.catalog, self.catalog.references[asset] if asset else self.asset, options, self.partitions)

    def regrouped(self, groups: dict[str, Sql]) -> "Table":
        table = copy(self)
        table.groups = groups
        return table

    def column(self, text: str) -> Sql:
        """A real column if the text names one, else an expression over real columns."""
        if self.schema.find(text) or re.fullmatch(r"\w+", text) or text != unquoted(text):
            return self.schema.require(text)
        try:
            expression = self.expression(text)
        except CheckError as error:
            hint = suggestion(text, self.schema.columns, cutoff=0.8)
            raise CheckError(f"{text} is neither a column nor valid SQL ({error}){hint}", True) from None
        reading = read_fragment(text, self.dialect.name)
        if not reading.reads_whole_rows and not any(map(self.schema.find, reading.words)):
            return self.schema.require(text)  # a dropped column `2024-01` must not become the number 2023
        return expression

    def columns(self, texts: Iterable[str]) -> dict[str, Sql]:
        """Columns by the headings that they get in a sample."""
        bound = ((item, self.column(item)) for text in texts for item in self.items(text))
        return {value.name if isinstance(value, Column) else text: value for text, value in bound}

    def items(self, text: str) -> list[str]:
        return split_list(text, self.dialect.name) if "," in text and not self.schema.find(text) else [text]

    def single(self, text: str) -> dict[str, Sql]:
        """One column by its heading."""
        columns = self.columns([text])
        if len(columns) != 1:
            raise CheckError(f"'{text}' is {len(columns)} columns where one is needed")
        return columns

    def mentioned(self, text: str) -> dict[str, Sql]:
        """The columns that a piece of SQL names."""
        words = read_fragment(text, self.dialect.name).words
        return {name: column for name, column in self.schema.columns.items() if name.casefold() in words}

    def expression(self, text: str) -> Sql:
        """A user's SQL, with the type that the engine gives it."""
        fragment = self.fragment(text)
        return fragment.typed(self.type_of(fragment))

    def type_of(self, value: Sql) -> DataType:
        types = self.catalog.engine.describe(self.unfiltered.select(value))
        if len(types) != 1:
            raise CheckError(f"the SQL gives {len(types)} columns where one is needed")
        return next(iter(types.values()))

    def accepts(self, *values: Sql) -> bool:
        """Whether the engine would take a SELECT of these values."""
        try:
            self.catalog.engine.describe(self.unfiltered.select(*values))
        except CheckError:
            return False
        return True

    def fragment(self, text: str, this: Sql | None = None, after: Sql | None = None) -> Sql:
        """A user's SQL in brackets, with the run's clock and tables.

        `this` is what `{table}` stands for. The text may be the rest of a condition, such as `> 0`, `after` a value.
        """
        reading = read_fragment(text, self.dialect.name)
        if refused := next(filter(self.dialect.changes_something.fullmatch, sorted(reading.calls)), None):
            raise CheckError(f"{refused}() can change the database or the disk, which a check never does")
        others = [self.other(piece.text).schema for piece in reading.pieces if piece.kind == "asset"]
        sensitive = any(schema.exposes_sensitive(reading) for schema in [self.schema, *others])
        sensitive |= bool(after and after.sensitive) or self.catalog.exposes_marked_table(reading)
        parts = [self._piece(piece, sensitive, this) for piece in reading.pieces]
        return Fragment(sql("({} ", after) if after else "(", *parts, ")", sensitive=sensitive)

    def _piece(self, piece: Piece, sensitive: bool, this: Sql | None) -> Sql:
        if piece.kind in _CLOCK_TYPES:
            return self.moment(_CLOCK_TYPES[piece.kind])
        if piece.kind == "partition":
            if not self.partitions:
                raise CheckError(f"{piece.text} has a value only in a run of a partitioned asset")
            return self._per_partition(lambda partition: self._partition_value(partition, piece.text))
        if piece.kind == "table":
            return this or self._as_source(piece)
        if piece.kind == "column":
            return self.schema.require(piece.text)
        if piece.kind == "asset":
            return self.other(piece.text).schema.stored.name
        return Secret(piece.text) if sensitive and piece.is_telling else Sql(piece.text)

    def _as_source(self, piece: Piece) -> Sql:
        self.one_partition_at_a_time()
        if self.rows == Rows(self.schema.stored.name):
            return self.schema.stored.name
        return sql("({})" if piece.has_alias else "({}) AS {}", self.rows.select(Sql("*")), self.alias)

    def bound(self, text: str, like: Sql) -> Sql:
        """A number or a time as a literal that suits `like`; any other text as a column or as SQL."""
        if is_value(text):
            return bound_literal(text, like.type, self.dialect, self.zone)
        if self.schema.find(text) or (text.isidentifier() and text.casefold() not in _CONSTANTS):
            return Fragment(column := self.schema.require(text), type=column.type)
        reads_clock = any(piece.kind in _CLOCK_TYPES for piece in read_fragment(text, self.dialect.name).pieces)
        if reads_clock and like.type.family in (Family.DATE, Family.TIMESTAMP):
            # A date is compared with a date, and a local time with a local time.
            return self.dialect.cast(self.fragment(text), DATE if like.type.family is Family.DATE else TIMESTAMP)
        if like.type.family is Family.ENUM:  # or DuckDB would compare the labels as text
            return self.dialect.cast(self.fragment(text), like.type)
        return self.fragment(text)

    def member(self, text: str, like: Sql, quoted: bool = True) -> Sql | None:
        """A member of a set. None if no value of `like` can equal it."""
        try:
            value = member_literal(text, like.type, self.dialect, self.zone) if quoted else self.bound(text, like)
        except ValueError as error:
            raise CheckError(str(error)) from None
        return Secret(value) if value and like.sensitive else value

    def time_column(self, text: str) -> Sql:
        """A column as a date or a timestamp, also where it is stored as text."""
        column = self.column(text)
        if column.type.family in (Family.TEXT, Family.ENUM):
            return self.read_as_time(column)
        if not column.type.is_time:
            raise CheckError(f"'{text}' is of type {column.type_name}, not a date or a time")
        return column

    def read_as_time(self, text: Sql) -> Sql:
        """A fragment, because the cast can fail."""
        return Fragment(self.dialect.cast(text, TIMESTAMPTZ), type=TIMESTAMPTZ)

    def moment(self, type: DataType, shift: Callable[[datetime], datetime] = lambda now: now) -> Sql:
        """The run's now, or a time worked out from it, in a form that compares with a column of the type."""
        clock = self.catalog.now
        if not self.partitions or self.options.scope == "table":
            return self._time(shift(clock.astimezone(self.zone)), type)
        return self._per_partition(
            lambda partition: self._time(shift(partition.now(clock).astimezone(self.zone)), type)
        )

    def _time(self, moment: datetime, type: DataType) -> Sql:
        if type.family is Family.DATE:
            return self.dialect.time(moment.date()).typed(DATE)
        return self.dialect.time(moment if type.family is Family.TIMESTAMPTZ else moment.replace(tzinfo=None)).typed(
            type
        )

    def _per_partition(self, value: Callable[[Partition], Sql]) -> Sql:
        values = [value(partition) for partition in self.partitions]
        if len(set(values)) == 1:
            return values[0]
        if not self.is_sliced:
            raise OneAtATime
        return lookup(values)

    def _partition_value(self, partition: Partition, placeholder: str) -> Sql:
        name, _, dimension = "".join(placeholder.split()).strip("{}").partition(".")
        if name.casefold() == "partition_key":
            value = partition.dimensions.get(dimension) if dimension else partition.key
            if value is not None:
                return self.dialect.string(value.key if isinstance(value, Window) else value)
        elif partition.window and not dimension:
            moment = partition.window.start if name.casefold() == "partition_start" else partition.window.end
            return self._time(moment.astimezone(self.zone), TIMESTAMP)
        raise CheckError(f"these partitions have no {placeholder}")
