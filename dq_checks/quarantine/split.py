"""Writes the two tables, so that at every commit each row of the source is in exactly one of them."""

from dataclasses import dataclass

from dq_checks.engines import Location
from dq_checks.engines.writing import Writer
from dq_checks.errors import CheckError
from dq_checks.quarantine.sorting import BROKEN, FAILED_CHECKS, Sorting
from dq_checks.sql import TRUE, Sql, joined, sql

_STAGE = Sql("dq_quarantine_stage")


@dataclass(frozen=True)
class Split:
    asset: str
    valid: Location
    rejected: Location

    def write(self, sorting: Sorting, writer: Writer) -> tuple[int, int]:
        """Replaces one partition in both tables, and returns the numbers of valid and of rejected rows."""
        dialect = writer.dialect
        with writer.transaction(lock=str(self.valid)):
            writer.execute(dialect.set_timezone(sorting.zone))
            # Each row is judged once, so that it cannot come out differently for the two tables.
            writer.stage(_STAGE, sorting.query)
            columns = [dialect.identifier(name) for name in writer.columns(_STAGE) if name != BROKEN.text]
            reasons = sql("string_to_array(rtrim({}, ','), ',') AS {}", BROKEN, Sql(FAILED_CHECKS))
            valid = sql("SELECT {} FROM {} WHERE {} = ''", joined(columns), _STAGE, BROKEN)
            rejected = sql("SELECT {}, {} FROM {} WHERE {} <> ''", joined(columns), reasons, _STAGE, BROKEN)
            self._replace(self.valid, "valid", valid, sorting, writer)
            self._replace(self.rejected, "rejected", rejected, sorting, writer)
            ((rows, bad),) = writer.execute(sql("SELECT count(*), count(nullif({}, '')) FROM {}", BROKEN, _STAGE))
            writer.execute(sql("DROP TABLE {}", _STAGE))
        return rows - bad, bad

    def _replace(self, location: Location, role: str, rows: Sql, sorting: Sorting, writer: Writer) -> None:
        dialect, table = writer.dialect, writer.dialect.identifier(*location.parts)
        # Stored in users' databases: later releases must go on recognising it.
        mark = f"dq_checks quarantine v1: the {role} rows of {self.asset}"
        comment = writer.comment(location)
        if comment not in (None, mark):
            raise CheckError(f"{location} exists and was not made by this quarantine, so it is left alone")
        shape = Sql("dq_quarantine_shape")
        writer.execute(sql("CREATE TEMPORARY TABLE {} AS {} LIMIT 0", shape, rows))
        wanted, found = writer.columns(shape), writer.columns(table) if comment else None
        writer.execute(sql("DROP TABLE {}", shape))
        if found is not None and found != wanted and sorting.partition == TRUE:
            writer.execute(sql("DROP TABLE {}", table))
            found = None
        if found is None:
            writer.execute(sql("CREATE TABLE {} AS {}", table, rows))
            writer.execute(sql("COMMENT ON TABLE {} IS {}", table, dialect.string(mark)))
            return
        for name, type in wanted.items():
            if name not in found:
                writer.execute(sql("ALTER TABLE {} ADD COLUMN {} {}", table, dialect.identifier(name), Sql(type)))
            elif found[name] != type:  # a cast could change the values of this partition or of the others
                raise CheckError(f"{name} is now {type}, but {found[name]} in {location}; alter or drop that table")
        writer.execute(sql("DELETE FROM {} AS {} WHERE {}", table, sorting.alias, sorting.partition))
        writer.execute(sql("INSERT INTO {} ({}) {}", table, joined(map(dialect.identifier, wanted)), rows))
