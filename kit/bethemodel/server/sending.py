"""The way out: sending a turn's progress, heartbeats and outcome to its client, in the client's wire."""

import json
import math
from collections.abc import Sequence

from starlette.responses import Response

from bethemodel.core.json_text import ascii_json
from bethemodel.core.reply import Failure, Reply
from bethemodel.core.turn import InternalTurn
from bethemodel.server.connection import Connection
from bethemodel.wire.definition import Wire
from bethemodel.wire.events import Event


def error_response(wire: Wire, failure: Failure, request_id: str) -> Response:
    """Return the HTTP response that reports a failure."""
    headers = {}
    if failure.retry_after is not None:
        headers["retry-after"] = str(math.ceil(failure.retry_after))  # HTTP allows only whole seconds
        headers["retry-after-ms"] = str(round(failure.retry_after * 1000))  # the SDKs prefer this one
    body = wire.write_error(failure)
    if "request_id" in body:
        body["request_id"] = request_id
    return Response(ascii_json(body), failure.status, headers, "application/json")


class ReplySender:
    """Sends the response to one turn, and keeps a copy in the turn's delivery for the desk to show.

    The headers are held back until there is something to send, so that a failure can still have its own status.
    """

    def __init__(self, turn: InternalTurn, wire: Wire, connection: Connection) -> None:
        self._turn = turn
        self._wire = wire
        self._connection = connection
        self._delivery = turn.delivery  # a retry gives the turn a new one
        self._stream = wire.new_stream(turn) if turn.request.stream else None
        self._streamed_characters = 0

    def has_unsent_progress(self) -> bool:
        """Return whether there is text to stream. A client that is not streaming gets it all with the reply."""
        return self._stream is not None and bool(self._unsent_progress())

    async def send_progress(self) -> None:
        """Stream any text that the learner has added since the last call."""
        text = self._unsent_progress()
        if self._stream and text:
            await self._begin_success()
            await self._send_pieces(self._stream.text(text))
            self._streamed_characters += len(text)

    async def send_heartbeat(self) -> None:
        """Send an empty event, or else a space, which JSON allows before a body. Heartbeats are counted, not kept."""
        await self._begin_success()
        self._delivery.heartbeats += 1
        text = "".join(str(event) for event in self._stream.heartbeat()) if self._stream else " "
        await self._connection.send_body(text.encode())

    async def send_reply(self, reply: Reply) -> None:
        """Send the reply, or what has not been streamed of it, and end the response."""
        usage = self._turn.usage
        assert usage is not None, "The usage is counted before the reply is sent."
        await self._begin_success()
        if self._stream:
            await self.send_progress()
            unsent_text = reply.text[self._streamed_characters :]
            await self._send_pieces(self._stream.finish(reply, unsent_text, usage), last=True)
        else:
            body = self._wire.write_response(self._turn, reply, usage)
            await self._send_pieces([json.dumps(body, indent=2)], last=True)

    async def send_failure(self, failure: Failure) -> None:
        """Report a failure in the best way that is left: by its status, by an event, or by dropping the connection."""
        await self.send_progress()
        if failure.dropped:
            await self._begin_success()
        elif not self._connection.headers_sent:
            response = error_response(self._wire, failure, self._connection.request_id)
            await self._send_headers(failure.status, response.raw_headers)
            await self._send_pieces([bytes(response.body).decode()], last=True)
        elif self._stream:
            await self._send_pieces(self._stream.fail(failure), last=True)
        # Otherwise a 200 has gone out, and an error's body would pass for a success. Returning drops the connection.

    def _unsent_progress(self) -> str:
        return "".join(self._turn.progress)[self._streamed_characters :]

    async def _begin_success(self) -> None:
        """Send the status 200 and open the stream, unless that has been done."""
        if self._connection.headers_sent:
            return
        content_type = b"text/event-stream; charset=utf-8" if self._stream else b"application/json"
        await self._send_headers(200, [(b"content-type", content_type), (b"cache-control", b"no-store")])
        if self._stream:
            assert self._turn.cache is not None, "The cache is looked up before anything is sent."
            await self._send_pieces(self._stream.open(self._turn.cache.usage()))

    async def _send_headers(self, status: int, headers: list[tuple[bytes, bytes]]) -> None:
        self._delivery.status = status
        await self._connection.send_headers(status, headers)

    async def _send_pieces(self, pieces: Sequence[Event | str], *, last: bool = False) -> None:
        chunks = [str(piece) for piece in pieces]
        self._delivery.chunks += chunks
        await self._connection.send_body("".join(chunks).encode(), last=last)
