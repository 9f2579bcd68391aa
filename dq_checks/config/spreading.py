"""Carries sensitivity from columns to the keys and the checks that involve them."""

from itertools import product

from dq_checks.config.checks import sql_texts
from dq_checks.config.suite import Asset, Suite
from dq_checks.sensitivity import Sensitivity


def spread_sensitivity(suite: Suite) -> None:
    _share_marks_of_one_table(suite)
    copies = [
        (suite.assets[check.asset], ours.strip('"`').casefold(), suite.assets[suite.references[other]], theirs)
        for check in suite.checks
        for ours, other, theirs in check.expectation.copied_columns()
        if other in suite.references
    ]
    while found := [
        (asset, ours)
        for asset, ours, other, theirs in copies
        if ours not in asset.sensitive and Sensitivity(other.sensitive).covers_text(theirs)
    ]:
        for asset, ours in found:
            asset.sensitive[ours] = True
    sensitivities = {key: suite.sensitivity(key) for key in suite.assets}
    for check in suite.checks:
        texts = [text for _, text in sql_texts(check.expectation, check.options)]
        owners = [sensitivities[asset] for asset in (check.asset, *check.others)]
        check.is_sensitive = any(owner.covers_text(text) for owner in owners for text in texts)


def _share_marks_of_one_table(suite: Suite) -> None:
    by_table: dict[str, list[Asset]] = {}
    for asset in suite.assets.values():
        by_table.setdefault(asset.likely_location.table.casefold(), []).append(asset)
    for assets in by_table.values():
        for marking, other in product([asset for asset in assets if asset.marked], assets):
            if marking.likely_location.may_be(other.likely_location):
                other.sensitive = dict.fromkeys(marking.marked, True) | other.sensitive
