"""The few ways of judging that all kinds of check are built from."""

from dq_checks.rules.aggregates import AggregateRule, ComparisonRule
from dq_checks.rules.base import Claim, Counts, Finding, Judging, Rule
from dq_checks.rules.rows import ReferenceRule, RowRule, UniqueRule

__all__ = [
    "AggregateRule",
    "Claim",
    "ComparisonRule",
    "Counts",
    "Finding",
    "Judging",
    "ReferenceRule",
    "RowRule",
    "Rule",
    "UniqueRule",
]
