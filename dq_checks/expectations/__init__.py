"""The kinds of check, one file for each family. Importing a family registers its kinds."""

from dq_checks.expectations import (
    aggregates,
    comparisons,
    completeness,
    custom_sql,
    distinctness,
    drift,
    formats,
    keys,
    order,
    outliers,
    profile,
    recency,
    row_counts,
    schema,
    sets,
    text,
    trends,
    values,
)
from dq_checks.expectations.base import KINDS, Expectation, find_kind

FAMILIES = [values, sets, text, formats, keys, order, row_counts, aggregates, distinctness]
FAMILIES += [recency, completeness, outliers, comparisons, schema, custom_sql, profile, trends, drift]

__all__ = ["FAMILIES", "KINDS", "Expectation", "find_kind"]
