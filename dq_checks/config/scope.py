"""What a check takes from the place where it is written."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from dq_checks.config.dbt.project import Project, layered
from dq_checks.config.dbt.resources import Resource
from dq_checks.config.node import Entries, Node
from dq_checks.config.reusable import ReusableKind


@dataclass(frozen=True)
class Scope:
    project: Project
    kinds: Mapping[str, ReusableKind]
    defaults: Entries = field(default_factory=dict)
    resource: Resource | None = None
    tags: Entries = field(default_factory=dict)
    """Those that a dbt test inherits, and that add to its own."""
    column: Node | None = None
    column_pattern: tuple[str, ...] = ()
    """A pattern of columns, followed by patterns to leave out."""

    @property
    def is_dbt(self) -> bool:
        """It is in one of dbt's sections, where keys that have nothing to do with tests are passed over."""
        return self.resource is not None

    def with_tags_of(self, config: Entries) -> "Scope":
        return replace(self, tags=layered(self.tags, {"tags": config["tags"]})) if "tags" in config else self

    def with_defaults(self, defaults: Entries) -> "Scope":
        return replace(self, defaults=self.defaults | defaults) if defaults else self
