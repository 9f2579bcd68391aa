"""The shape of a config. These models validate files, and can be used to write a config in Python."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, model_validator

from dq_checks.options import Filled, OneOrMany, Text

CheckEntry = str | dict[str, Any]
Names = Annotated[list[Filled], OneOrMany]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", populate_by_name=True, defer_build=True, use_attribute_docstrings=True)


class Selection(_Strict):
    name: Names = []
    """One, or a list of several that share what follows."""
    pattern: Filled | None = None
    """In place of a name: all that match, with `*` and `?` as wildcards."""
    exclude: Names = []
    """Patterns to leave out of `pattern`."""

    @model_validator(mode="after")
    def _one_way(self) -> "Selection":
        if bool(self.name) == bool(self.pattern):
            raise ValueError("needs either 'name' or 'pattern'")
        if self.exclude and not self.pattern:
            raise ValueError("'exclude' goes with 'pattern'")
        return self


class ColumnConfig(Selection):
    sensitive: bool | None = None
    """Whether its values are kept out of every output. By default its name decides."""
    quote: bool | None = None
    """The name is never read as SQL."""
    checks: list[CheckEntry] = []


class AssetConfig(Selection):
    table: Filled | None = None
    """TABLE, SCHEMA.TABLE or DATABASE.SCHEMA.TABLE, where it cannot be found from the asset."""
    schema_name: Filled | None = Field(None, alias="schema")
    storage: Filled | None = None
    """The key of the Dagster resource to read through."""
    partition_expr: Filled | dict[str, Filled] | None = None
    """The column or SQL that gives a row's partition; for several dimensions, one for each."""
    key: Names = []
    """Columns to show beside failing values."""
    defaults: dict[str, Any] = {}
    checks: list[CheckEntry] = []
    columns: list[ColumnConfig] = []


class KindConfig(_Strict):
    description: Text | None = None
    parameters: dict[str, Any] | list[str] = {}
    """Names with their defaults. One without a default is required."""
    check: CheckEntry
    """The check that it stands for, with `{{ parameter }}` and `{{ column_name }}` in its values."""


class Config(_Strict):
    defaults: dict[str, Any] = {}
    kinds: dict[str, KindConfig] = {}
    assets: list[AssetConfig] = []
