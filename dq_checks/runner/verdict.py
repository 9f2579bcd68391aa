"""From what a rule found to a status."""

from dq_checks.options import Options, threshold_holds
from dq_checks.rules import Finding
from dq_checks.rules.base import Verdict


def verdict(finding: Finding, options: Options) -> Verdict:
    if finding.if_empty:
        wanted = options.on_empty or finding.if_empty
        return "warn" if wanted == "fail" and options.severity == "warn" else wanted
    if finding.tolerated:
        return "pass"
    if options.severity == "error" and threshold_holds(options.error_if, finding.failures):
        return "fail"
    has_empty_groups = options.on_empty == "warn" and bool(finding.groups.skipped)
    return "warn" if finding.warns or has_empty_groups or threshold_holds(options.warn_if, finding.failures) else "pass"
