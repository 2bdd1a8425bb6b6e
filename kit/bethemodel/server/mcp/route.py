"""/mcp. The SDK is an extra, and slow to import, so it is loaded by the first request that has the key."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from importlib import import_module

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bethemodel.core.reply import RequestError
from bethemodel.server import guards
from bethemodel.server.mcp.delegation import Exchange, Tasks
from bethemodel.server.provider import Provider

_INSTALL = 'In the project\'s folder, run `uv sync --extra mcp` or `pip install ".[mcp]"`, then restart the desk.'


class McpRoute:
    def __init__(self, provider: Provider) -> None:
        self._provider = provider
        self._loading = asyncio.Lock()
        self._sdk: ASGIApp | None = None
        self._runner: asyncio.Task[None] | None = None

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        try:
            yield
        finally:
            if self._runner:
                self._runner.cancel()
                await asyncio.wait([self._runner])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            guards.require_key(Request(scope), self._provider.api_key)
            sdk = await self._load()
        except RequestError as refused:
            status = refused.failure.status
            self._provider.inbox.report(f"An MCP request was refused with {status}. {refused}")
            error = {"jsonrpc": "2.0", "id": None, "error": {"code": -32000, "message": str(refused)}}
            return await JSONResponse(error, status)(scope, receive, send)
        if scope["method"] not in ("POST", "DELETE"):
            # A GET asks for an optional stream of news. There is none, and an open stream would hold up a stop.
            return await Response(status_code=405, headers={"allow": "POST, DELETE"})(scope, receive, send)
        exchange = Exchange()

        async def record(message: Message) -> None:
            exchange.record(message)
            await send(message)

        try:
            await sdk({**scope, "exchange": exchange}, receive, record)
        finally:
            exchange.end()

    async def _load(self) -> ASGIApp:
        async with self._loading:
            if self._sdk is None:
                try:
                    module = await asyncio.to_thread(import_module, "bethemodel.server.mcp.sdk")
                except ImportError as error:
                    raise RequestError(501, f"MCP needs the mcp extra ({error}). {_INSTALL}") from None
                sessions = module.sessions(Tasks(self._provider.inbox, self._provider.pace.heartbeat))
                ready = asyncio.Event()

                async def run() -> None:  # a task of its own, since the sessions outlive this request
                    async with sessions.run():
                        ready.set()
                        await asyncio.Future()

                self._runner = asyncio.create_task(run())
                await ready.wait()
                self._sdk = sessions.handle_request
            return self._sdk
