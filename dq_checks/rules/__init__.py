"""The few ways of judging that all kinds of check are built from."""

from dq_checks.rules.aggregates import AggregateRule
from dq_checks.rules.base import Claim, Counts, Finding, Judging, Rule
from dq_checks.rules.comparisons import ComparisonRule
from dq_checks.rules.keys import KeyRule, ReferenceRule
from dq_checks.rules.queries import QueryRule, QueryValueRule
from dq_checks.rules.rows import RowRule
from dq_checks.rules.units import Settled, UnitRule

__all__ = [
    "AggregateRule",
    "Claim",
    "ComparisonRule",
    "Counts",
    "Finding",
    "Judging",
    "KeyRule",
    "QueryRule",
    "QueryValueRule",
    "ReferenceRule",
    "RowRule",
    "Rule",
    "Settled",
    "UnitRule",
]
