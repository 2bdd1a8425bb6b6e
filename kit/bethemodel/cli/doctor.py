"""`bethemodel doctor`: check that the kit works on this machine, and say how to fix what does not."""

import contextlib
import textwrap
from pathlib import Path

import click

from bethemodel.cli.doctor_checks import Check, all_checks
from bethemodel.cli.doctor_errors import CheckFailed
from bethemodel.cli.lab import folder_option
from bethemodel.i18n import _, ngettext


@click.command()
@folder_option
def doctor(folder: Path) -> None:
    """Check this machine end to end, by playing lesson 1 in a real JupyterLab. It needs no network."""
    with contextlib.ExitStack() as cleanup:
        failures = _run_checks(all_checks(folder, cleanup))
    click.echo()
    if failures:
        click.echo(ngettext("{count} problem to fix.", "{count} problems to fix.", failures).format(count=failures))
        raise SystemExit(1)
    click.echo(_("All is well. Start with: `bethemodel`"))


def _run_checks(checks: list[Check]) -> int:
    """Print how each check went, and return how many failed. One that needs a failed one is skipped."""
    failures = 0
    can_go_on = True
    for check in checks:
        if not can_go_on:
            click.echo(_("skip  {check}").format(check=check.title))
            continue
        try:
            check.run()
        except CheckFailed as failure:
            failures += 1
            can_go_on = not check.is_needed_by_the_rest
            click.echo(_("FAIL  {check}").format(check=check.title))
            click.echo(textwrap.indent(failure.problem, "      "))
            click.echo("      " + _("Fix: {advice}").format(advice=failure.fix))
        else:
            click.echo(_("ok    {check}").format(check=check.title))
    return failures
