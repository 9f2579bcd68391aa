"""Binds the names, values and SQL in a check to the table as it is in this run."""

from dq_checks.binding.catalog import Catalog, Schema, Target, unquoted
from dq_checks.binding.table import Table

__all__ = ["Catalog", "Schema", "Table", "Target", "unquoted"]
