"""The web server and the daemon see definitions only after a code server has serialized them."""

import dagster as dg
from dagster._core.remote_representation.external_data import RepositorySnap
from pipelines import definitions, on_x, table

from dq_checks import upstream_checks_passed


def test_a_gated_asset_can_be_served(database):
    gated = table("b", [1], deps=["a"], automation_condition=dg.AutomationCondition.eager() & upstream_checks_passed())
    defs = definitions(database, [table("a", [1]), gated], on_x(a="not_null"))
    assert "upstream checks passed" in dg.serialize_value(RepositorySnap.from_def(defs.get_repository_def()))
