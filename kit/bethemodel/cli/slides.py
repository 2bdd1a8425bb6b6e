"""`bethemodel slides`: the instructor's decks."""

import contextlib
import tempfile
from pathlib import Path

import click

from bethemodel.cli import foreground
from bethemodel.slides import build, decks


@click.command()
@click.argument("deck", required=False)
@click.option("--pdf", is_flag=True, help="Write DECK.pdf in this folder, or one for each route, and open nothing.")
@click.option("--no-browser", is_flag=True, help="Print the address, and do not open it.")
def slides(deck: str | None, pdf: bool, no_browser: bool) -> None:
    """Build and show a deck or a route, offline. Without DECK, list them all. Press S for the speaker view."""
    try:
        names = [decks.find(deck)] if deck else [*decks.routes(), *([] if pdf else decks.decks())]
    except LookupError as error:
        raise click.BadParameter(str(error), param_hint="DECK") from None
    with tempfile.TemporaryDirectory() as scratch:
        try:
            build.build(names, Path(scratch))
            for name in names if pdf else ():
                build.export(Path(scratch, f"{name}.html"), Path(f"{name}.pdf"))
                click.echo(f"Wrote {name}.pdf")
        except build.SlidesError as error:
            raise click.ClickException(str(error)) from None
        if not pdf:
            _show(Path(scratch), f"{names[0]}.html" if deck else "", not no_browser)


def _show(folder: Path, page: str, open_browser: bool) -> None:
    from starlette.applications import Starlette
    from starlette.routing import Mount
    from starlette.staticfiles import StaticFiles

    from bethemodel.server.thread import HOST, ServerThread, listen

    listener = listen(0)
    url = f"http://{HOST}:{listener.getsockname()[1]}/{page}"
    server = ServerThread(Starlette(routes=[Mount("/", StaticFiles(directory=folder, html=True))]), listener)
    foreground.stop_as_on_ctrl_c()
    with contextlib.suppress(KeyboardInterrupt):
        click.echo(f"The slides are at {url}\nPress S there for the speaker view, and Ctrl+C here to stop.")
        if open_browser:
            foreground.open_in_browser(url)
        foreground.wait_until_stopped()
    server.stop()
