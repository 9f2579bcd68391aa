"""Shortcuts for keys. Each reads every row and either proves that nothing is wrong, or proves nothing."""

from collections.abc import Sequence
from contextlib import suppress
from math import prod

from dq_checks.engines import Strategy
from dq_checks.errors import CheckError
from dq_checks.measures import (
    OCCURRENCES,
    Aggregate,
    Conflicts,
    HasParent,
    Measure,
    Named,
    Rows,
    count,
    distinct_count,
    key_columns,
    subquery,
    total,
)
from dq_checks.planner.scans import isolating, one_row, own_filters, shared_scan
from dq_checks.planner.session import Session, Values
from dq_checks.planner.survey import extents, first_rows
from dq_checks.planner.value_groups import from_groups
from dq_checks.sql import BIGINT, FALSE, Column, Dialect, Family, Sql, all_of, any_of, is_null, joined, negated, sql

MOST_BITS = 2**29
"""64 MB for each thread."""
_FEW_REPEATS = 20
"""Among the first rows. More means that too many rows of the whole table would be read twice."""
_BITS_OF_A_POSITION = 6
_LARGEST_BIGINT = 2**63 - 1


def is_count(measure: Measure) -> bool:
    return measure.value in (count(), total(OCCURRENCES))


def conflicts(strategies: frozenset[Strategy], measures: Sequence[Measure], session: Session) -> Values:
    """Counts of the keys that conflict. If there are some, they are kept, so that the sample comes free."""
    source = measures[0].rows.source
    assert isinstance(source, Conflicts)
    has_shortcuts = strategies & {
        Strategy.ASCENDING_KEYS,
        Strategy.KEY_NUMBERS,
        Strategy.KEY_BITMAPS,
        Strategy.KEY_HASHES,
    }
    repeats = None if source.varying or not has_shortcuts else _repeats_among_first_rows(source, session)
    with suppress(CheckError):
        if (repeats == 0 and _are_unique(source.rows, source.keys, strategies, session, measures)) or (
            Strategy.KEY_WORDS in strategies and _have_own_bits(source, session, measures)
        ):
            return dict.fromkeys(measures, 0)
    with suppress(CheckError):
        if Strategy.KEEPING in strategies:
            is_wide = len(source.keys) > 1 or source.keys[0].type.family is Family.TEXT
            by_hash = Strategy.KEY_HASHES in strategies and is_wide and repeats is not None and repeats <= _FEW_REPEATS
            narrowed = (
                Conflicts(_with_repeated_hash(source, session.engine.dialect), source.keys) if by_hash else source
            )
            strategy = Strategy.KEY_HASHES if by_hash else Strategy.KEEPING
            session.keep(strategy, source, Rows(narrowed).select(Sql("*")), measures)
    return isolating(shared_scan, measures, session)


def _are_unique(
    rows: Rows, keys: Sequence[Sql], strategies: frozenset[Strategy], session: Session, serves: Sequence[Measure]
) -> bool:
    packed, size = _packed(rows, keys, session, serves) if Strategy.KEY_BITMAPS in strategies else (None, 0)
    if Strategy.ASCENDING_KEYS in strategies and _ascend(rows, [packed] if packed else keys, session, serves):
        return True
    if Strategy.KEY_NUMBERS in strategies:  # sorting numbers is faster than grouping keys
        query = rows.select(sql("{} = {}", distinct_count(session.engine.dialect.digest(keys)), count()))
        return session.fetch(Strategy.KEY_NUMBERS, query, serves)[0][0] is True
    if not packed or size > MOST_BITS:
        return False
    query = rows.select(sql("bit_count(bitstring_agg({}, 0, {})) = count(*)", packed, size - 1))
    return session.fetch(Strategy.KEY_BITMAPS, query, serves)[0][0] is True


def _have_own_bits(source: Conflicts, session: Session, serves: Sequence[Measure]) -> bool:
    """The low bits of integer keys choose one of a word's 64 bits, so that neighbours share a group and a shuffle."""
    integers = [key for key in source.keys if key.type.family is Family.INTEGER][-_BITS_OF_A_POSITION:]
    if not integers or source.varying:
        return False
    width = _BITS_OF_A_POSITION // len(integers)
    word = [sql("shiftright({}, {})", key, width) if key in integers else key for key in source.keys]
    digits = (sql("coalesce({} & {}, 0) * {}", key, 2**width - 1, 2 ** (width * n)) for n, key in enumerate(integers))
    bits = Named("bits", sql("bit_or(shiftleft(1L, CAST({} AS INT)))", joined(digits, " + ")))
    words = source.rows.grouped(word, bits, OCCURRENCES)
    crowded = words.narrowed(sql("bit_count({}) < {}", bits, OCCURRENCES))
    return not session.fetch(Strategy.KEY_WORDS, sql("{} LIMIT 1", crowded.select(Sql("1"))), serves)


def _packed(rows: Rows, keys: Sequence[Sql], session: Session, serves: Sequence[Measure]) -> tuple[Sql | None, int]:
    """Integer keys as one number below a size. Whatever the extents, different numbers mean different keys."""
    found = extents(rows, keys, session, serves) if all(key.type.family is Family.INTEGER for key in keys) else None
    sizes = [high - low + 1 for low, high in found or []]
    if not found or prod(sizes) > _LARGEST_BIGINT or any(max(-low, high) > _LARGEST_BIGINT for low, high in found):
        return None, 0
    digits = [
        sql("({} - {})", session.engine.dialect.cast(key, BIGINT), low)
        for key, (low, _) in zip(keys, found, strict=True)
    ]
    packed = digits[0]
    for digit, size in zip(digits[1:], sizes[1:], strict=True):
        packed = sql("({} * {} + {})", packed, size, digit)
    return packed, prod(sizes)


def _ascend(rows: Rows, keys: Sequence[Sql], session: Session, serves: Sequence[Measure]) -> bool:
    """In whatever order the rows arrive. The query stops at the first key that is not above the one before."""
    columns = key_columns(keys)
    previous = [Named(f"before_{column.name}", sql("lag({}) OVER ()", column)) for column in columns]
    above = FALSE
    for column, before in reversed(list(zip(columns, previous, strict=True))):
        above = any_of(sql("{} > {}", column, before), all_of(sql("{} = {}", column, before), above))
    pairs = subquery(rows.select(*(column.definition for column in columns))).extended(*previous)
    breaks = sql("{} LIMIT 2", pairs.narrowed(sql("({}) IS NOT TRUE", above)).select(Sql("1")))
    return len(session.fetch(Strategy.ASCENDING_KEYS, breaks, serves)) <= 1  # the first row has none before


def _repeats_among_first_rows(source: Conflicts, session: Session) -> int | None:
    """None for keys that no shortcut is made for."""
    keys = source.keys
    if not all(isinstance(key, Column) and key.type.family is not Family.OTHER for key in keys):
        return None
    first = first_rows(source.rows.select(*(column.definition for column in key_columns(keys))))
    query = first.grouped(key_columns(keys), OCCURRENCES).select(sql("{} - count(*)", total(OCCURRENCES)))
    try:
        return int(session.fetch("survey", query, [])[0][0])
    except CheckError:
        return None


def _with_repeated_hash(source: Conflicts, dialect: Dialect) -> Rows:
    """Sorting hashes is faster than grouping wide keys, and a key that repeats has a hash that does."""
    digest = Named("hash", dialect.digest(source.keys))
    before = Named("before", sql("lag({0}) OVER (ORDER BY {0})", digest))
    repeated = subquery(source.rows.select(digest.definition)).extended(before).narrowed(sql("{} = {}", digest, before))
    return source.rows.narrowed(sql("{} IN ({})", digest.value, repeated.select(digest)))


def counts_orphans(measure: Measure) -> bool:
    return isinstance(measure.value, Aggregate) and measure.value.where.has(HasParent)


def anti_join(measures: Sequence[Measure], session: Session) -> Values:
    """Within an aggregate, PostgreSQL would search the parent once for each row."""
    (measure,) = measures
    assert isinstance(measure.value, Aggregate)
    return one_row(Strategy.ANTI_JOINS, measure.rows.narrowed(measure.value.where), [count()], measures, session)


def orphans(strategies: frozenset[Strategy], measure: Measure, session: Session) -> Values:
    reference = next(measure.value.find(HasParent))
    with suppress(CheckError):
        if Strategy.KEY_BITMAPS in strategies and _all_have_parents(measure, reference, session):
            has_key = negated(is_null(*reference.keys))
            assert isinstance(measure.value, Aggregate)
            proved = measure.rows.narrowed(measure.value.where.replaced(HasParent, lambda _: has_key))
            return one_row(Strategy.KEY_BITMAPS, proved, [count()], [measure], session)
    return isolating(own_filters, [measure], session)


def _all_have_parents(measure: Measure, reference: HasParent, session: Session) -> bool:
    keys = [*reference.keys, *reference.parent_keys]
    if len(keys) != 2 or not all(isinstance(key, Column) and key.type.family is Family.INTEGER for key in keys):
        return False
    sides = [(measure.rows, keys[0]), (reference.parent, keys[1])]
    ours, theirs = (extents(rows, [key], session, [measure]) for rows, key in sides)
    if not ours or not theirs:
        return False
    ((low, high),) = theirs
    if not low <= ours[0][0] <= ours[0][1] <= high or high - low >= MOST_BITS or max(-low, high) > _LARGEST_BIGINT:
        return False
    cast = session.engine.dialect.cast
    bitmaps = [rows.select(sql("bitstring_agg({}, {}, {})", cast(key, BIGINT), low, high)) for rows, key in sides]
    query = sql("SELECT bit_count(({}) & ~({})) = 0", *bitmaps)
    return session.fetch(Strategy.KEY_BITMAPS, query, [measure])[0][0] is True


def distinct_integers(column: Column, measures: Sequence[Measure], session: Session) -> Values:
    """Counts a column's many values as the bits of a bitmap, if they are close enough together."""
    rows, whole = measures[0].rows, distinct_count(column)
    packed, size = _packed(rows, [column], session, measures)
    if not packed or size > MOST_BITS:
        return from_groups(measures, session)
    bits = sql("coalesce(bit_count(bitstring_agg({}, 0, {})), 0)", packed, size - 1)
    values = [measure.value.replaced(Aggregate, lambda call: bits if call == whole else call) for measure in measures]
    return one_row(Strategy.KEY_BITMAPS, rows, values, measures, session)
