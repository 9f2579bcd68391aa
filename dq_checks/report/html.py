"""One self-contained page with results and profiles."""

from datetime import datetime
from importlib.resources import files
from typing import Any

from dq_checks.plain import plain
from dq_checks.profiles import Profile
from dq_checks.results import Report
from dq_checks.wording import displayed

_WORDS = {"fail": "failed", "error": "not evaluated", "warn": "warned", "pass": "passed"}


def to_html(report: Report | None, profile: Profile | None, made: datetime) -> str:
    from jinja2 import Environment

    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"cell": _cell, "number": _number, "share": _share}
    template = environment.from_string(files("dq_checks.report").joinpath("page.html").read_text("utf-8"))
    results = sorted(report.results if report else [], key=lambda result: list(_WORDS).index(result.status))
    return template.render(
        report=report, results=results, tables=profile.tables if profile else {}, words=_WORDS, made=made
    )


def _cell(value: Any) -> Any:
    return "NULL" if value is None else plain(value)


def _number(value: Any) -> str:
    if isinstance(value, float):
        return displayed(round(value, 2) if abs(value) >= 1 else float(f"{value:.3g}"))
    return "\N{EN DASH}" if value is None else displayed(value)


def _share(value: float | None) -> str:
    """Never rounds a few to none, or nearly all to all."""
    if value in (None, 0, 1):
        return f"{value or 0:.0%}"
    assert value
    return "<0.1%" if value < 0.001 else ">99.9%" if value > 0.999 else f"{value:.1%}"
