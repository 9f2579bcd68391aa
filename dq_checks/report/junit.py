"""Results as JUnit XML, for CI. A warning passes, and has its message as output."""

import json
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from dq_checks.plain import harmless, plain_tree
from dq_checks.results import Report, Result

_TAGS = {"fail": "failure", "error": "error", "warn": "system-out"}


def to_junit(report: Report) -> str:
    root = Element("testsuites", _totals(report.results), name="dq_checks")
    by_asset: dict[str, list[Result]] = {}
    for result in report.results:
        by_asset.setdefault(harmless(result.asset), []).append(result)
    for asset, results in by_asset.items():
        suite = SubElement(root, "testsuite", _totals(results), name=asset)
        for result in results:
            case = SubElement(suite, "testcase", classname=asset, name=result.check)
            if result.status in _TAGS:
                detail = SubElement(
                    case, _TAGS[result.status], {} if result.ok else {"message": harmless(result.message)}
                )
                rows = (json.dumps(plain_tree(row), ensure_ascii=False) for row in result.sample)
                lines = [f"{result.status.upper()}: {result.message}", *rows, *(result.sql or "").split("\n")]
                detail.text = "\n".join(map(harmless, lines))
    indent(root)
    return str(tostring(root, encoding="us-ascii", xml_declaration=True), "ascii")


def _totals(results: list[Result]) -> dict[str, str]:
    statuses = [result.status for result in results]
    return {
        "tests": str(len(statuses)),
        "failures": str(statuses.count("fail")),
        "errors": str(statuses.count("error")),
    }
