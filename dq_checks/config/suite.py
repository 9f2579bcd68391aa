"""A config after loading: valid, with every default and name filled in."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from fnmatch import fnmatchcase

from dq_checks.binding import Catalog, Target
from dq_checks.config.templates import Trace
from dq_checks.engines import Engine, Location
from dq_checks.errors import CheckError, Place, Problem, UsageError
from dq_checks.expectations import Expectation
from dq_checks.options import Options
from dq_checks.rules import Claim
from dq_checks.sensitivity import Sensitivity, without_secrets, without_values
from dq_checks.wording import HIDDEN, counted, suggestion


@dataclass
class Asset:
    key: str
    place: Place
    """Where the config first names it."""
    table: Location | None = None
    built_at: Location | None = None
    """Where dbt builds it."""
    is_guess: bool = False
    schema: str | None = None
    storage: str | None = None
    partition_expr: str | dict[str, str] | None = None
    key_columns: list[str] = field(default_factory=list)
    sensitive: dict[str, bool] = field(default_factory=dict)

    def location(self, found: Location) -> Location:
        """What the config says, completed by where the storage would put the asset."""
        if self.built_at:
            found = Location(
                self.built_at.table, self.built_at.schema or found.schema, self.built_at.database or found.database
            )
        table = self.table or Location(found.table)
        return Location(table.table, table.schema or self.schema or found.schema, table.database or found.database)

    @property
    def likely_location(self) -> Location:
        """As far as it is known without a storage."""
        return self.location(Location.of_key(self.key))

    @property
    def marked(self) -> list[str]:
        return [name for name, is_sensitive in self.sensitive.items() if is_sensitive]


@dataclass
class Check:
    asset: str
    expectation: Expectation
    options: Options
    place: Place
    name_parts: list[str]
    trace: Trace
    column_pattern: tuple[str, ...] = ()
    """A pattern of columns to check, followed by patterns to leave out."""
    others: list[str] = field(default_factory=list)
    """The keys of the other assets that it reads."""
    name: str = ""
    is_sensitive: bool = False
    """Its arguments name a sensitive column, so the values among them are not to be shown."""

    @property
    def claim(self) -> Claim:
        claim = self.expectation.claim()
        if self.is_sensitive and claim.values is not None:
            claim = replace(claim, values=[counted(len(claim.values), "hidden value")])
        elif claim.values is not None and self.trace.secrets:
            claim = replace(claim, values=[self.without_secrets(v) if isinstance(v, str) else v for v in claim.values])
        return replace(claim, subject=self.masked(claim.subject), complement=self.masked(claim.complement))

    @property
    def expected(self) -> str:
        """The whole expectation as a sentence."""
        options, sentence = self.options, self.expectation.label
        with suppress(Exception, SystemExit):  # a user's own kind may raise, which is then reported as its result
            sentence = self.claim.sentence()
        if options.mostly is not None:
            sentence += f" in at least {(options.mostly * 100).normalize():f}% of rows"
        if options.group_by:
            sentence += f" for each {self.masked(', '.join(options.group_by))}"
        if options.filters:
            sentence += f" where {self.masked(' and '.join(options.filters))}"
        return sentence

    def masked(self, text: str) -> str:
        return self.without_secrets(without_values(text, str(HIDDEN)) if self.is_sensitive else text)

    def without_secrets(self, text: str) -> str:
        return without_secrets(text, self.trace.secrets)


@dataclass
class Suite:
    assets: dict[str, Asset]
    checks: list[Check]
    references: dict[str, str]
    """The asset key behind each way in which the config refers to an asset."""
    hide_values: bool = False
    advice: list[Problem] = field(default_factory=list)
    not_run: list[Problem] = field(default_factory=list)
    """What a dbt project has that does not become a check."""
    run_elsewhere: int = 0
    """The number of dbt tests that are Dagster checks already."""

    def sensitivity(self, asset: str) -> Sensitivity:
        return Sensitivity(self.assets[asset].sensitive, self.hide_values)

    def catalog(
        self,
        engine: Engine,
        locate: Callable[[str], Location],
        now: datetime,
        partition_by: Callable[[str], Mapping[str, str] | None] = lambda asset: None,
    ) -> Catalog:
        """`locate` says where the storage would put an asset."""

        def target(key: str) -> Target:
            asset = self.assets[key]
            if asset.is_guess and not (asset.table or asset.schema):
                raise CheckError(f"only dbt can work out the alias or the schema of {key}; set 'table:' on it")
            return Target(asset.location(locate(key)), asset.key_columns, self.sensitivity(key), partition_by(key))

        key_columns = (name for asset in self.assets.values() for name in asset.key_columns)
        marked = ((a.likely_location.table, Sensitivity(a.sensitive)) for a in self.assets.values() if a.marked)
        return Catalog(engine, target, self.references, now, key_columns, marked)

    def selected(self, patterns: Iterable[str]) -> list[Check]:
        described = [(check.asset, check.name, check.options.tags) for check in self.checks]
        return [self.checks[position] for position in matching(described, patterns)]


def matching(checks: Sequence[tuple[str, str, Iterable[str]]], patterns: Iterable[str]) -> list[int]:
    """The positions of the (asset, name, tags) that match any of `ASSET`, `CHECK`, `ASSET:CHECK` or `tag:TAG`."""
    names = [[asset, name, f"{asset}:{name}", *(f"tag:{tag}" for tag in tags)] for asset, name, tags in checks]
    chosen: set[int] = set()
    for pattern in patterns:
        found = {position for position, own in enumerate(names) if any(fnmatchcase(name, pattern) for name in own)}
        if not found:
            hint = suggestion(pattern, (name for own in names for name in own))
            raise UsageError(f"the selection '{pattern}' matches no check{hint}")
        chosen |= found
    return sorted(chosen or range(len(checks)))
