"""The Starlette application."""

import contextlib
import logging
from collections.abc import AsyncIterator

from starlette.applications import Starlette
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from bethemodel.server.mcp.route import McpRoute
from bethemodel.server.otel.tracing import traced
from bethemodel.server.pages import Pages
from bethemodel.server.provider import Provider

log = logging.getLogger("bethemodel")


def create_app(provider: Provider, pages: Pages) -> ASGIApp:
    mcp = McpRoute(provider)

    @contextlib.asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        with traced(provider.inbox):
            async with mcp.running():
                yield

    routed = Starlette(routes=[*pages.routes(), Route("/mcp", mcp), *provider.routes()], lifespan=lifespan)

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
