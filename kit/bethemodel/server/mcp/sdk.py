"""The desk's tools, served by the official MCP SDK. Importing this needs the `mcp` extra, and takes a second."""

import itertools
import logging
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from bethemodel.server.body import MAX_BODY
from bethemodel.server.mcp.delegation import Tasks
from bethemodel.wire.mcp import TOOLS

Context = ServerRequestContext[Any, Any]

# Without a handler, the SDK's warnings would be printed into whichever cell is running.
for _name in ("mcp", "sse_starlette"):
    logging.getLogger(_name).addHandler(logging.NullHandler())


def sessions(tasks: Tasks) -> StreamableHTTPSessionManager:
    async def list_tools(context: Context, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[types.Tool.model_validate(tool) for tool in TOOLS])

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        steps = itertools.count(1)  # the protocol wants a number that rises

        async def progress(text: str | None) -> None:
            await context.session.report_progress(next(steps), None, text)

        assert context.request is not None  # it is None only on other transports
        exchange = context.request.scope["exchange"]
        listening = (context.meta or {}).get("progress_token") is not None
        result = await tasks.call(params.name, params.arguments or {}, exchange, progress if listening else None)
        return types.CallToolResult.model_validate(result)

    server = Server("bethemodel", version=version("bethemodel"), on_list_tools=list_tools, on_call_tool=call_tool)
    server.middleware.clear()  # the default one writes spans to the global tracer provider, which is the learner's
    return StreamableHTTPSessionManager(server, max_request_body_size=MAX_BODY)
