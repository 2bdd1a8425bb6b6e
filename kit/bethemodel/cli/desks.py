"""Choosing the running desk that a command is about."""

import click

from bethemodel._system import home
from bethemodel.connect import running

port_option = click.option(
    "--port", type=click.IntRange(1, 65535), help="The desk's port, if several are running. Default: the newest desk."
)


def choose(port: int | None) -> tuple[str, str]:
    """The desk's base URL and key. Remarks go to stderr, since a shell may be reading stdout."""
    try:
        desks = running.desks()
        chosen = next((desk for desk in desks if port in (None, desk.port)), None)
        key = home.api_key() if chosen else ""
    except ValueError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        raise click.ClickException(f"{error}. Set BETHEMODEL_HOME to a folder that you can write to.") from None
    if not desks:
        raise click.ClickException(
            "No desk is running. Run `bethemodel.start()` in a notebook, or `bethemodel serve` in another terminal. "
            "Then try again."
        )
    listing = "\n".join(f"  --port {desk.port}  {click.format_filename(desk.place)}" for desk in desks)
    if not chosen:
        raise click.ClickException(f"No desk of yours is on port {port}. Choose one of these:\n{listing}")
    if port is None and len(desks) > 1:
        click.echo(f"Using the newest of {len(desks)} desks, on port {chosen.port}. To choose:\n{listing}", err=True)
    return chosen.base_url, key
