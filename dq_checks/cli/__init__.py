"""The `dq-checks` command."""

import typer

from dq_checks.cli import checks, profiles

app = typer.Typer(
    help="Check data against expectations written in YAML.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, and so data
)

for command in (checks.check, checks.validate, checks.plan, profiles.profile, profiles.suggest, checks.schema):
    app.command()(command)
app.command("list")(checks.list_checks)
