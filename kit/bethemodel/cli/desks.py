"""Choosing the running desk that a command is about."""

import contextlib
from collections.abc import Iterator

import click

from bethemodel._system import home
from bethemodel._system.terminal import escape_controls
from bethemodel.connect import running
from bethemodel.i18n import N_, _, ngettext

port_option = click.option(
    "--port",
    type=click.IntRange(1, 65535),
    help=N_("The desk's port, if several are running. Default: the newest desk."),
)


def choose_desk(port: int | None) -> tuple[str, str]:
    """Return the base URL and the key of the desk on `port`, or of the newest one.

    Any note goes to stderr, since a shell may be reading stdout.
    """
    with explaining_private_folder_errors():
        desks = running.desks()
    if not desks:
        message = _(
            "No desk is running. Run `bethemodel.start()` in a notebook, or `bethemodel serve` in another terminal. "
            "Then try again."
        )
        raise click.ClickException(message)
    listing = "\n".join(
        f"  --port {desk.port}  {escape_controls(click.format_filename(desk.place), keep='')}" for desk in desks
    )
    chosen = next((desk for desk in desks if port is None or desk.port == port), None)
    if chosen is None:
        message = _("No desk of yours is on port {port}. Choose one of these:").format(port=port)
        raise click.ClickException(f"{message}\n{listing}")
    with explaining_private_folder_errors():
        api_key = home.api_key()
    if port is None and len(desks) > 1:
        note = ngettext(
            "Using the newest of {count} desk, on port {port}. To choose:",
            "Using the newest of {count} desks, on port {port}. To choose:",
            len(desks),
        )
        click.echo(note.format(count=len(desks), port=chosen.port) + "\n" + listing, err=True)
    return chosen.base_url, api_key


@contextlib.contextmanager
def explaining_private_folder_errors() -> Iterator[None]:
    """Turn a failure to use the private folder, or a ValueError, into a command's error."""
    try:
        yield
    except ValueError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        message = _("{error}. Set BETHEMODEL_HOME to a folder that you can write to.")
        raise click.ClickException(message.format(error=error)) from None
