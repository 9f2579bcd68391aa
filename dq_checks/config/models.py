"""The shape of a config. These models validate files, and can be used to write a config in Python."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from dq_checks.options import Filled, OneOrMany, Text

CheckEntry = str | dict[str, Any]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", populate_by_name=True, defer_build=True)


class ColumnConfig(_Strict):
    name: Filled
    sensitive: bool | None = None
    checks: list[CheckEntry] = []


class AssetConfig(_Strict):
    name: Filled
    table: Filled | None = None
    schema_name: Filled | None = Field(None, alias="schema")
    storage: Filled | None = None
    key: Annotated[list[Text], OneOrMany] = []
    defaults: dict[str, Any] = {}
    checks: list[CheckEntry] = []
    columns: list[ColumnConfig] = []


class Config(_Strict):
    defaults: dict[str, Any] = {}
    assets: list[AssetConfig] = []
