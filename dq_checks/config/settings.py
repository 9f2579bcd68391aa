"""What the caller adds to a config."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from dq_checks.config.dbt.manifest import Manifest


@dataclass(frozen=True)
class Settings:
    defaults: Mapping[str, Any] | None = None
    hide_values: bool = False
    skip_unsupported: bool = False
    dbt_vars: Mapping[str, Any] | None = None
    dbt_target: str | None = None
    schema: str | None = None
    """The schema that a dbt project builds in, if not that of its profile."""
    now: datetime = field(default_factory=lambda: datetime.now(UTC))
    known_assets: Collection[str] | None = None
    """If given, naming any other asset is a problem."""
    list_assets: Callable[[str], Collection[str]] | None = None
    """The keys that a pattern may match. Without this, a pattern is left standing as if it were a key."""
    manifest: Manifest = field(default_factory=Manifest)
