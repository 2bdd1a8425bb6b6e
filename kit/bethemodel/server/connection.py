"""The connection to one client. It is answered piece by piece, because a turn's reply may take minutes."""

import secrets

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send


class Connection:
    """One HTTP request, and the means to answer it. This keeps ASGI's messages out of the other modules."""

    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self.request = Request(scope, receive)
        self.headers_sent = False  # after this, the status cannot be changed
        self.request_id = f"req_{secrets.token_hex(12)}"
        self._send = send

    async def send_headers(self, status: int, headers: list[tuple[bytes, bytes]]) -> None:
        """Begin the response. It has the request's id, under the name that each vendor's SDK reads."""
        self.headers_sent = True
        headers = [*headers, *((name, self.request_id.encode()) for name in (b"request-id", b"x-request-id"))]
        await self._send({"type": "http.response.start", "status": status, "headers": headers})

    async def send_body(self, data: bytes, *, last: bool = False) -> None:
        """Send a piece of the body. If the handler returns with no `last` piece, the connection is dropped."""
        await self._send({"type": "http.response.body", "body": data, "more_body": not last})

    async def send_response(self, response: Response) -> None:
        """Send a whole response."""
        await self.send_headers(response.status_code, response.raw_headers)
        await self.send_body(bytes(response.body), last=True)

    async def wait_for_disconnect(self) -> None:
        """Return when the client has gone. Call it only after the request's body has been read."""
        while True:
            message = await self.request.receive()
            if message["type"] == "http.disconnect":
                return
