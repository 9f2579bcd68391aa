"""The run tag that lets one run past named checks."""

from collections.abc import Mapping
from fnmatch import fnmatchcase

import dagster as dg

WAIVE_TAG = "dq_checks/waive"
WAIVED = "waived"
"""The metadata key of a result that was waived."""


def waiver(tags: Mapping[str, str], check: dg.AssetCheckKey) -> str | None:
    """A record of the waiver, if the tag lists the check as `ASSET:CHECK` or `CHECK`."""
    patterns = tags.get(WAIVE_TAG, "").replace(",", " ").split()
    if any(fnmatchcase(name, pattern) for pattern in patterns for name in (check.name, check.to_user_string())):
        return f"By the run tag {WAIVE_TAG}={tags[WAIVE_TAG]}"
    return None
