"""Connections, catalogs and quirks: one module for each database."""

from dq_checks.engines.base import Engine, Location, Row, Stored, Strategy

__all__ = ["Engine", "Location", "Row", "Stored", "Strategy"]
