"""The Starlette application."""

import logging

from starlette.applications import Starlette
from starlette.types import ASGIApp, Receive, Scope, Send

from bethemodel.server.pages import Pages
from bethemodel.server.provider import Provider

log = logging.getLogger("bethemodel")


def create_app(provider: Provider, pages: Pages) -> ASGIApp:
    routed = Starlette(routes=[*pages.routes(), *provider.routes()])

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            scope = {**scope, "path": _plain(scope["path"])}
        try:
            await routed(scope, receive, send)
        except Exception as error:
            log.exception("The server failed")
            provider.inbox.report(f"Be the Model hit a fault of its own: {error!r}")

    return app


def _plain(path: str) -> str:
    """Base URLs come with no /v1, one or two, and with stray slashes. Clients do not all follow redirects."""
    segments = [segment for segment in path.split("/") if segment]
    while segments[:1] == ["v1"]:
        del segments[0]
    return "/" + "/".join(segments)
