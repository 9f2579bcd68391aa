"""The kinds of check, one file for each family. Importing a family registers its kinds."""

from dq_checks.expectations import aggregates, comparisons, keys, recency, row_counts, sets, text, values
from dq_checks.expectations.base import KINDS, Expectation, find_kind

FAMILIES = [values, sets, text, keys, row_counts, aggregates, recency, comparisons]

__all__ = ["FAMILIES", "KINDS", "Expectation", "find_kind"]
