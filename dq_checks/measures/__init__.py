"""What can be measured: an expression over aggregates of some rows.

The rows are a table's or are derived from them: groups, repeated keys, windows, a user's query. Every
measure can write its own plain query, and keeps the structure that a planner needs to find a better one.
"""

from dq_checks.measures.aggregates import (
    Aggregate,
    aggregate,
    count,
    custom_aggregate,
    deviation,
    distinct_count,
    only_where,
    quantile,
    total,
)
from dq_checks.measures.keys import OCCURRENCES, Conflicts, HasParent, SameValue, conflict
from dq_checks.measures.requests import Fetch, Listing, Measure, Optional, Recall
from dq_checks.measures.rows import (
    PARTITION,
    Named,
    Partitioned,
    PerPartition,
    Rows,
    Window,
    key_columns,
    stacked,
    subquery,
)

__all__ = [
    "OCCURRENCES",
    "PARTITION",
    "Aggregate",
    "Conflicts",
    "Fetch",
    "HasParent",
    "Listing",
    "Measure",
    "Named",
    "Optional",
    "Partitioned",
    "PerPartition",
    "Recall",
    "Rows",
    "SameValue",
    "Window",
    "aggregate",
    "conflict",
    "count",
    "custom_aggregate",
    "deviation",
    "distinct_count",
    "key_columns",
    "only_where",
    "quantile",
    "stacked",
    "subquery",
    "total",
]
