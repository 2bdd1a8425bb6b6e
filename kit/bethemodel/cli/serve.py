"""`bethemodel serve`: run the desk as a web page, without Jupyter."""

import contextlib

import click

import bethemodel
from bethemodel.cli import foreground
from bethemodel.cli.errors import explaining_errors
from bethemodel.i18n import N_, _


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), help=N_("Default: BETHEMODEL_PORT, or 8765. 0 picks a free one.")
)
@click.option("--no-browser", is_flag=True, help=N_("Print the page's address, and do not open it."))
def serve(port: int | None, no_browser: bool) -> None:
    """Run a desk as a web page, without Jupyter."""
    with explaining_errors():
        desk = bethemodel.start(port)
    foreground.treat_termination_as_ctrl_c()
    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as cleanup:
        cleanup.callback(desk.stop)
        for note in desk.state.startup_notes:
            click.echo(note)
        click.echo(_("Your desk: {url}").format(url=desk.page_url))
        click.echo(_("Its API:   {url}").format(url=desk.base_url))
        click.echo(
            _("In another terminal, run `bethemodel connect copilot` or `bethemodel env`. Press Ctrl+C to stop.")
        )
        if not no_browser:
            foreground.open_in_browser(desk.page_url)
        foreground.wait_until_stopped()
    click.echo("\n" + _("The desk has stopped."))
