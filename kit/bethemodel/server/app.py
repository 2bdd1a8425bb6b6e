"""The Starlette application, which puts the desk's pages, MCP and the provider's API on one port."""

import contextlib
import logging
from collections.abc import AsyncIterator

from starlette.applications import Starlette
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from bethemodel.i18n import _
from bethemodel.server.mcp.route import McpRoute
from bethemodel.server.otel.tracing import exporting_spans
from bethemodel.server.pages import Pages
from bethemodel.server.provider import Provider

log = logging.getLogger("bethemodel")


def create_app(provider: Provider, pages: Pages) -> ASGIApp:
    """Return the application. A fault of ours becomes a notice on the desk, since nobody reads the log."""
    inbox = provider.inbox
    mcp = McpRoute(inbox, provider.api_key, provider.heartbeats)

    @contextlib.asynccontextmanager
    async def lifespan(_app: Starlette) -> AsyncIterator[None]:
        with exporting_spans(inbox):
            async with contextlib.aclosing(mcp):
                yield

    router = Starlette(routes=[*pages.routes(), Route("/mcp", mcp), *provider.routes()], lifespan=lifespan)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            scope = {**scope, "path": _normalize_path(scope["path"])}
        try:
            await router(scope, receive, send)
        except Exception as error:
            log.exception("The server failed")
            inbox.report(_("Be the Model hit a fault of its own: {error!r}").format(error=error))

    return app


def _normalize_path(path: str) -> str:
    """Remove stray slashes and any leading /v1.

    Base URLs come with no /v1, one or two. A redirect would not do, because not all clients follow one.
    """
    segments = [segment for segment in path.split("/") if segment]
    while segments and segments[0] == "v1":
        del segments[0]
    return "/" + "/".join(segments)
