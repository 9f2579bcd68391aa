"""From measures to the cheapest queries. Nothing here knows about kinds of check."""

from dq_checks.planner.planner import Planner

__all__ = ["Planner"]
