"""Runs checks on an engine: binds them, has their measures taken together, and judges them."""

from dq_checks.runner.evaluation import not_evaluated
from dq_checks.runner.queries import queries_of
from dq_checks.runner.run import run

__all__ = ["not_evaluated", "queries_of", "run"]
