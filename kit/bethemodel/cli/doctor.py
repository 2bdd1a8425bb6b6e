"""`bethemodel doctor`: check that the kit works on this machine, and say how to fix what does not."""

from pathlib import Path

import click

from bethemodel.cli.doctor_checks import CheckFailed, all_checks
from bethemodel.cli.lab import folder_option
from bethemodel.i18n import _, ngettext


@click.command()
@folder_option
def doctor(folder: Path) -> None:
    """Check this machine end to end, with a real request answered through a real JupyterLab. It needs no network."""
    failures = 0
    for check in all_checks(folder):
        try:
            check.run()
        except CheckFailed as failure:
            failures += 1
            click.echo(_("FAIL  {check}").format(check=check.title))
            click.echo("      " + failure.problem)
            click.echo("      " + _("Fix: {advice}").format(advice=failure.fix))
        else:
            click.echo(_("ok    {check}").format(check=check.title))
    click.echo()
    if failures:
        click.echo(ngettext("{count} problem to fix.", "{count} problems to fix.", failures).format(count=failures))
        raise SystemExit(1)
    click.echo(_("All is well. Start with: `bethemodel`"))
