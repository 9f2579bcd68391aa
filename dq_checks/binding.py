"""Binds the names, values and SQL in a check to the table as it is in this run."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from zoneinfo import ZoneInfo

from dq_checks.engines import Engine, Location, Stored
from dq_checks.errors import CheckError
from dq_checks.measures import Rows
from dq_checks.options import Options
from dq_checks.sensitivity import Sensitivity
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
from dq_checks.sql.fragments import Piece, Reading, read_fragment, split_list
from dq_checks.sql.values import bound_literal, is_value, member_literal
from dq_checks.wording import suggestion

_QUOTED_NAME = re.compile(r'"((?:[^"]|"")+)"|`([^`]+)`')
_CLOCK_TYPES = {"today": DATE, "now": TIMESTAMPTZ, "local_now": TIMESTAMP}
_CONSTANTS = {"true", "false", "null", "current_date", "current_timestamp", "localtimestamp"}


@dataclass(frozen=True)
class Target:
    """Where an asset is stored, and what the config says about showing its rows."""

    location: Location
    key: Sequence[str] = ()
    sensitivity: Sensitivity = field(default_factory=Sensitivity)


class Catalog:
    """The tables of one run. Each is looked up once, however many checks use it."""

    def __init__(
        self, engine: Engine, target: Callable[[str], Target], references: Mapping[str, str], now: datetime
    ) -> None:
        self.engine = engine
        self.now = now
        self.references = references
        self._target = target
        self._schemas: dict[str, Schema | CheckError] = {}

    def schema(self, asset: str) -> "Schema":
        if asset not in self._schemas:
            try:
                target = self._target(asset)
                self._schemas[asset] = Schema(self.engine, self.engine.find(target.location), target)
            except CheckError as error:
                self._schemas[asset] = error
        found = self._schemas[asset]
        if isinstance(found, CheckError):
            raise found.with_traceback(None)
        return found


class Schema:
    """The columns of one table."""

    def __init__(self, engine: Engine, stored: Stored, target: Target) -> None:
        self.stored = stored
        self.target = target
        self.columns = {
            name: Column(name, engine.dialect.identifier(name), type, target.sensitivity.covers(name, type.name))
            for name, type in stored.columns.items()
        }
        self._by_folded_name: dict[str, list[Column]] = {}
        for name, column in self.columns.items():
            self._by_folded_name.setdefault(name.casefold(), []).append(column)
        self.has_sensitive = any(column.sensitive for column in self.columns.values())
        self.has_zoned_times = any(type.family is Family.TIMESTAMPTZ for type in stored.columns.values())

    def find(self, text: str) -> Column | None:
        for name in (text, unquoted(text)):
            alike = self._by_folded_name.get(name.casefold(), [])
            if name in self.columns or len(alike) == 1:
                return self.columns.get(name, alike[0])
        return None

    def require(self, text: str) -> Column:
        column = self.find(text)
        if column is None:
            name = unquoted(text)
            raise CheckError(f"{self.stored.location} has no column '{name}'{suggestion(name, self.columns)}")
        return column

    def exposes_sensitive(self, reading: Reading) -> bool:
        # In some engines a table's name, used as a value, is its whole row.
        if reading.reads_whole_rows or self.stored.location.table.casefold() in reading.words:
            return self.has_sensitive or self._names_sensitive(reading.words)
        return self._names_sensitive(reading.words)

    def _names_sensitive(self, words: Iterable[str]) -> bool:
        for word in words:
            columns = self._by_folded_name.get(word)
            if any(c.sensitive for c in columns) if columns else self.target.sensitivity.covers(word):
                return True
        return False


def unquoted(text: str) -> str:
    match = _QUOTED_NAME.fullmatch(text)
    return (match[2] or match[1].replace('""', '"')) if match else text


class Table:
    """An asset's table as one check sees it: filtered, grouped and in the check's time zone."""

    def __init__(self, catalog: Catalog, asset: str, options: Options) -> None:
        self.catalog = catalog
        self.asset = asset
        self.options = options
        self.schema = catalog.schema(asset)
        self.dialect = catalog.engine.dialect
        self.zone = ZoneInfo(options.timezone)

    @property
    def whole(self) -> Rows:
        return Rows(self.schema.stored.name)

    @cached_property
    def rows(self) -> Rows:
        return replace(self.whole, where=all_of(*map(self.fragment, self.options.filters)))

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
        return Table(self.catalog, self.catalog.references[asset] if asset else self.asset, options)

    def regrouped(self, groups: dict[str, Sql]) -> "Table":
        table = Table(self.catalog, self.asset, self.options)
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
        lists = (split_list(t, self.dialect.name) if "," in t and not self.schema.find(t) else [t] for t in texts)
        bound = ((text, self.column(text)) for items in lists for text in items)
        return {value.name if isinstance(value, Column) else text: value for text, value in bound}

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
        types = self.catalog.engine.describe(self.whole.select(value))
        if len(types) != 1:
            raise CheckError(f"the SQL gives {len(types)} columns where one is needed")
        return next(iter(types.values()))

    def accepts(self, *values: Sql) -> bool:
        """Whether the engine would take a SELECT of these values."""
        try:
            self.catalog.engine.describe(self.whole.select(*values))
        except CheckError:
            return False
        return True

    def fragment(self, text: str, this: Sql | None = None, after: Sql | None = None) -> Sql:
        """A user's SQL in brackets, with the run's clock and tables.

        `this` is what `{table}` stands for. The text may be the rest of a condition, such as `> 0`, `after` a value.
        """
        reading = read_fragment(text, self.dialect.name)
        others = [self.other(piece.text).schema for piece in reading.pieces if piece.kind == "asset"]
        sensitive = any(schema.exposes_sensitive(reading) for schema in [self.schema, *others])
        sensitive |= bool(after and after.sensitive)
        parts = [self._piece(piece, sensitive, this or self.schema.stored.name) for piece in reading.pieces]
        return Fragment(sql("({} ", after) if after else "(", *parts, ")", sensitive=sensitive)

    def _piece(self, piece: Piece, sensitive: bool, this: Sql) -> Sql:
        if piece.kind in _CLOCK_TYPES:
            return self.moment(_CLOCK_TYPES[piece.kind])
        if piece.kind == "table":
            return this
        if piece.kind == "asset":
            return self.other(piece.text).schema.stored.name
        return Secret(piece.text) if sensitive and piece.is_telling else Sql(piece.text)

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
            return Fragment(self.dialect.cast(column, TIMESTAMPTZ), type=TIMESTAMPTZ)
        if not column.type.is_time:
            raise CheckError(f"'{text}' is of type {column.type.name}, not a date or a time")
        return column

    def moment(self, type: DataType, shift: Callable[[datetime], datetime] = lambda now: now) -> Sql:
        """The run's now, or a time worked out from it, in a form that compares with a column of the type."""
        moment = shift(self.catalog.now.astimezone(self.zone))
        if type.family is Family.DATE:
            return self.dialect.time(moment.date()).typed(DATE)
        local = moment if type.family is Family.TIMESTAMPTZ else moment.replace(tzinfo=None)
        return self.dialect.time(local).typed(type)
