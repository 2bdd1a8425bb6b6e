"""`bethemodel slides`: build the instructor's decks, and show them or print them to PDF."""

import contextlib
import tempfile
from pathlib import Path

import click

from bethemodel.cli import foreground
from bethemodel.i18n import N_, _
from bethemodel.slides import build, decks


@click.command()
@click.argument("deck", required=False)
@click.option("--pdf", is_flag=True, help=N_("Write DECK.pdf in this folder, or one for each route, and open nothing."))
@click.option("--no-browser", is_flag=True, help=N_("Print the address, and do not open it."))
def slides(deck: str | None, pdf: bool, no_browser: bool) -> None:
    """Build and show a deck or a route, offline. Without DECK, list them all. Press S for the speaker view."""
    names = _names_to_build(deck, pdf)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        try:
            build.build(names, folder)
            if pdf:
                _write_pdfs(names, folder)
        except build.SlidesError as error:
            raise click.ClickException(str(error)) from None
        if not pdf:
            first_page = f"{names[0]}.html" if deck else ""
            _serve_until_stopped(folder, first_page, open_browser=not no_browser)


def _names_to_build(deck: str | None, pdf: bool) -> list[str]:
    """Return the deck that was asked for. With none, it is every route, and for the browser every deck as well."""
    try:
        if deck:
            return [decks.find(deck)]
        return [*decks.routes()] if pdf else [*decks.routes(), *decks.decks()]
    except LookupError as error:
        raise click.BadParameter(str(error), param_hint="DECK") from None


def _write_pdfs(names: list[str], built_folder: Path) -> None:
    for name in names:
        pdf = Path(f"{name}.pdf")
        build.export_pdf(built_folder / f"{name}.html", pdf)
        click.echo(_("Wrote {file}").format(file=pdf))


def _serve_until_stopped(folder: Path, first_page: str, *, open_browser: bool) -> None:
    # These are imported here, so that --help does not wait for them.
    from starlette.applications import Starlette
    from starlette.routing import Mount
    from starlette.staticfiles import StaticFiles

    from bethemodel.server.thread import HOST, ServerThread, listen

    listener = listen(0)
    _host, port = listener.getsockname()
    url = f"http://{HOST}:{port}/{first_page}"
    server = ServerThread(Starlette(routes=[Mount("/", StaticFiles(directory=folder, html=True))]), listener)
    foreground.treat_termination_as_ctrl_c()
    with contextlib.suppress(KeyboardInterrupt):
        click.echo(_("The slides are at {url}").format(url=url))
        click.echo(_("Press S there for the speaker view, and Ctrl+C here to stop."))
        if open_browser:
            foreground.open_in_browser(url)
        foreground.wait_until_stopped()
    server.stop()
