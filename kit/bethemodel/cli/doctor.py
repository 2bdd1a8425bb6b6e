"""`bethemodel doctor`: does this laptop work, and if not, what mends it?"""

from pathlib import Path

import click

from bethemodel.cli import checkup
from bethemodel.cli.lab import folder_option


@click.command()
@folder_option
def doctor(folder: Path) -> None:
    """Check this machine end to end, with a real request answered through a real JupyterLab. It needs no network."""
    failed = 0
    for title, check in checkup.checks(folder):
        try:
            check()
            click.echo(f"ok    {title}")
        except checkup.Ailment as ailment:
            failed += 1
            click.echo(f"FAIL  {title}\n      {ailment.problem}\n      Fix: {ailment.fix}")
    click.echo(f"\n{failed} to fix." if failed else "\nAll is well. Start with: bethemodel")
    raise SystemExit(1 if failed else 0)
