"""What a check takes from the place where it is written."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from dq_checks.config.dbt.project import Project
from dq_checks.config.node import Entries, Node
from dq_checks.config.reusable import ReusableKind


@dataclass(frozen=True)
class Scope:
    project: Project
    kinds: Mapping[str, ReusableKind]
    defaults: Entries = field(default_factory=dict)
    is_dbt: bool = False
    """It is in one of dbt's sections, where keys that have nothing to do with tests are passed over."""
    column: Node | None = None
    column_pattern: tuple[str, ...] = ()
    """A pattern of columns, followed by patterns to leave out."""

    def with_defaults(self, defaults: Entries) -> "Scope":
        return replace(self, defaults=self.defaults | defaults) if defaults else self
