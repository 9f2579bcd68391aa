"""Results as one JSON object."""

import json
from typing import Any

from dq_checks.plain import plain, plain_tree
from dq_checks.profiles import Profile
from dq_checks.results import Report, Result


def to_json(report: Report) -> str:
    results = [_entry(result) for result in report.results]
    return json.dumps({"results": results, "not_run": [vars(item) for item in report.not_run]}, allow_nan=False)


def profile_to_json(profile: Profile) -> str:
    return json.dumps({"version": 1, "tables": plain_tree(profile.tables)}, allow_nan=False)


def _entry(result: Result) -> dict[str, Any]:
    sample = [{heading: plain(value) for heading, value in row.items()} for row in result.sample]
    observed = result.observed if isinstance(result.observed, int) else plain(result.observed)
    return vars(result) | {"observed": observed, "sample": sample, "details": plain_tree(result.details)}
