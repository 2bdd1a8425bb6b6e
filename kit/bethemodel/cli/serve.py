"""`bethemodel serve`: the desk as a web page, without Jupyter."""

import contextlib
import signal
import threading
import time
import webbrowser

import click

import bethemodel
from bethemodel.cli.lab import has_screen


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), help="Default: BETHEMODEL_PORT, or 8765. 0 picks a free one.")
@click.option("--no-browser", is_flag=True, help="Print the page's address, and do not open it.")
def serve(port: int | None, no_browser: bool) -> None:
    """Run a desk as a web page, without Jupyter."""
    try:
        desk = bethemodel.start(port)
    except ValueError as error:
        raise click.ClickException(str(error)) from None
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as cleanup:
        cleanup.callback(desk.stop)
        for remark in desk._state.remarks:
            click.echo(remark)
        click.echo(f"Your desk: {desk.page_url}\nIts API:   {desk.base_url}")
        click.echo("In another terminal, run `bethemodel connect copilot` or `bethemodel env`. Press Ctrl+C to stop.")
        if not no_browser and has_screen():
            # A browser may not return until it is closed.
            threading.Thread(target=webbrowser.open, args=(desk.page_url,), daemon=True).start()
        while True:
            time.sleep(3600)  # Ctrl+C interrupts a sleep on every system, which is not true of a lock
    click.echo("\nThe desk has stopped.")
