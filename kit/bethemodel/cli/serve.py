"""`bethemodel serve`: the desk as a web page, without Jupyter."""

import contextlib

import click

import bethemodel
from bethemodel.cli import foreground


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), help="Default: BETHEMODEL_PORT, or 8765. 0 picks a free one.")
@click.option("--no-browser", is_flag=True, help="Print the page's address, and do not open it.")
def serve(port: int | None, no_browser: bool) -> None:
    """Run a desk as a web page, without Jupyter."""
    try:
        desk = bethemodel.start(port)
    except ValueError as error:
        raise click.ClickException(str(error)) from None
    foreground.stop_as_on_ctrl_c()
    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as cleanup:
        cleanup.callback(desk.stop)
        for remark in desk.state.remarks:
            click.echo(remark)
        click.echo(f"Your desk: {desk.page_url}\nIts API:   {desk.base_url}")
        click.echo("In another terminal, run `bethemodel connect copilot` or `bethemodel env`. Press Ctrl+C to stop.")
        if not no_browser:
            foreground.open_in_browser(desk.page_url)
        foreground.wait_until_stopped()
    click.echo("\nThe desk has stopped.")
