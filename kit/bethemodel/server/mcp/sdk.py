"""The desk's tools, served by the official MCP SDK. Importing this needs the `mcp` extra, and takes a second."""

import asyncio
import itertools
import logging
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Receive, Scope, Send

from bethemodel.server.body import MAX_BODY_BYTES
from bethemodel.server.mcp.tasks import CONNECTION_KEY, McpTasks
from bethemodel.wire.mcp import TOOLS

Context = ServerRequestContext[Any, Any]

# Without a handler, the SDK's warnings would be printed into whichever cell is running.
for _name in ("mcp", "sse_starlette"):
    logging.getLogger(_name).addHandler(logging.NullHandler())


class SdkServer:
    """The SDK's server. It speaks the protocol, and passes each tool call to `McpTasks`."""

    def __init__(self, tasks: McpTasks) -> None:
        self._tasks = tasks
        server = Server(
            "bethemodel", version=version("bethemodel"), on_list_tools=self._list_tools, on_call_tool=self._call_tool
        )
        server.middleware.clear()  # the default one writes spans to the global tracer provider, which is the learner's
        self._sessions = StreamableHTTPSessionManager(server, max_request_body_size=MAX_BODY_BYTES)
        self._sessions_task: asyncio.Task[None] | None = None

    async def start(self) -> None:
        """Start the sessions in a task of their own, since they outlive the request that starts them."""
        ready = asyncio.Event()

        async def run_sessions() -> None:
            async with self._sessions.run():
                ready.set()
                await asyncio.Future()  # until the task is cancelled

        self._sessions_task = asyncio.create_task(run_sessions())
        await ready.wait()

    async def stop(self) -> None:
        """End the sessions."""
        if self._sessions_task:
            self._sessions_task.cancel()
            await asyncio.wait([self._sessions_task])

    async def handle_request(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Serve one HTTP request."""
        await self._sessions.handle_request(scope, receive, send)

    async def _list_tools(self, context: Context, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[types.Tool.model_validate(tool) for tool in TOOLS])

    async def _call_tool(self, context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        steps = itertools.count(1)  # the protocol wants a number that rises

        async def send_progress(text: str | None) -> None:
            await context.session.report_progress(next(steps), None, text)

        assert context.request is not None, "It is None only on other transports than HTTP."
        connection = context.request.scope[CONNECTION_KEY]
        wants_progress = (context.meta or {}).get("progress_token") is not None
        sender = send_progress if wants_progress else None
        result = await self._tasks.call_tool(params.name, params.arguments or {}, connection, sender)
        return types.CallToolResult.model_validate(result)
