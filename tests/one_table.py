"""Configs for the table `t`, and their verdicts."""

from dq_checks import run_checks


def on_t(*checks, **asset):
    return {"assets": [{"name": "t", "checks": list(checks), **asset}]}


def not_null(column, **options):
    return {"not_null": {"column_name": column, **options}}


def statuses(config, database, **arguments):
    return [result.status for result in run_checks(config, database, **arguments).results]
