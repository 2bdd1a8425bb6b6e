"""Keeping a client waiting for as long as a person thinks, then sending it the answer."""

import asyncio
import contextlib
import json
import math
from collections.abc import Callable
from dataclasses import dataclass

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from bethemodel.core.billing import CacheUse
from bethemodel.core.json_text import ascii_json
from bethemodel.core.reply import Failure, Reply
from bethemodel.core.turn import InternalTurn
from bethemodel.tokens.count import count_reply
from bethemodel.wire.base import Event, Wire

_PAINTING = 0.04  # seconds


@dataclass(frozen=True)
class HeartbeatConfig:
    """Seconds before the first heartbeat, and between later ones.

    The first byte fixes the status at 200, so headers are held for as long as the least patient agent allows.
    """

    grace: float = 60
    heartbeat: float = 5


class ThreadSafeEvent:
    """An asyncio event that any thread may ring."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._event = asyncio.Event()

    def set(self) -> None:
        with contextlib.suppress(RuntimeError):  # the server has stopped, so nobody is listening
            self._loop.call_soon_threadsafe(self._event.set)

    async def wait(self, deadline: float | None) -> bool:
        """Return True when rung, or False at `deadline` on the loop's clock."""
        try:
            async with asyncio.timeout_at(deadline):
                await self._event.wait()
        except TimeoutError:
            return False
        self._event.clear()
        return True


def error_response(wire: Wire, failure: Failure) -> Response:
    headers = {}
    if (delay := failure.retry_after) is not None:  # HTTP allows only whole seconds, and the SDKs prefer the second
        headers = {"retry-after": str(math.ceil(delay)), "retry-after-ms": str(round(delay * 1000))}
    return Response(ascii_json(wire.error(failure)), failure.status, headers, "application/json")


class TurnResponse(Response):
    """The response to a turn. `pace` is None for a client that never times out, which gets no heartbeats."""

    def __init__(
        self,
        turn: InternalTurn,
        wire: Wire,
        alarm: ThreadSafeEvent,
        pace: HeartbeatConfig | None,
        use_cache: Callable[[], CacheUse],
    ) -> None:
        super().__init__()
        self._use_cache = use_cache
        self.before_reply: Callable[[], object] = lambda: None  # called once the reply and its usage are known
        self.turn, self._wire, self._alarm, self._pace = turn, wire, alarm, pace
        self._delivery = turn.delivery
        self._stream = wire.Stream(self.turn) if turn.request.stream else None
        self._streamed = 0  # characters of the reply's text
        self._gone = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._send = send
        listener = asyncio.create_task(self._notice_hang_up(receive))
        try:
            await self._let_the_desk_paint()
            self._cache = self.turn.cache = self.turn.cache or await asyncio.to_thread(self._use_cache)
            match await self._wait():
                case Reply() as reply:
                    await self._reply(reply)
                case Failure() as failure:
                    await self._fail(failure)
        finally:
            listener.cancel()
            if not self._gone:
                self.turn.hang_up()  # after a fault of ours, do not leave a turn that nobody is waiting for
            self.turn.notify_changed()

    async def _let_the_desk_paint(self) -> None:
        """Working out the cache would take the GIL from the thread that draws the turn and its counts."""
        if not self.turn.tokens_if_ready:
            await asyncio.to_thread(lambda: self.turn.tokens)
        deadline = asyncio.get_running_loop().time() + _PAINTING
        while self.turn.state == "waiting" and await self._alarm.wait(deadline):
            pass

    async def _notice_hang_up(self, receive: Receive) -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        self._gone = True
        self.turn.hang_up()
        self._alarm.set()

    async def _wait(self) -> Reply | Failure | None:
        now: Callable[[], float] = asyncio.get_running_loop().time
        due = now() + self._pace.grace if self._pace else None
        while not self._gone and self.turn.outcome is None:
            spoke = await self._stream_text("".join(self.turn.progress))
            if not spoke and not await self._alarm.wait(due):
                await self._heartbeat()
                spoke = True
            if spoke and self._pace:
                due = now() + self._pace.heartbeat
        return None if self._gone else self.turn.outcome

    async def _heartbeat(self) -> None:
        await self._commit()
        self._delivery.heartbeats += 1
        beat = "".join(map(str, self._stream.heartbeat())) if self._stream else " "
        await self._send({"type": "http.response.body", "body": beat.encode(), "more_body": True})

    async def _stream_text(self, text_so_far: str) -> bool:
        if not self._stream or len(text_so_far) <= self._streamed:
            return False
        await self._commit()
        await self._write(self._stream.text(text_so_far[self._streamed :]))
        self._streamed = len(text_so_far)
        return True

    async def _reply(self, reply: Reply) -> None:
        usage = self.turn.usage = self.turn.usage or self._cache.usage(await asyncio.to_thread(count_reply, reply))
        self.before_reply()
        if self._stream:
            await self._commit()
            await self._stream_text("".join(self.turn.progress))
            await self._write(self._stream.finish(reply, reply.text[self._streamed :], usage), last=True)
        else:
            await self._commit()
            await self._write([json.dumps(self._wire.response(self.turn, reply, usage), indent=2)], last=True)

    async def _fail(self, failure: Failure) -> None:
        await self._stream_text("".join(self.turn.progress))
        if failure.dropped:
            await self._commit()
        elif self._delivery.status is None:
            response = error_response(self._wire, failure)
            await self._start(failure.status, response.raw_headers)
            await self._write([bytes(response.body).decode()], last=True)
        elif self._stream:
            await self._write(self._stream.fail(failure), last=True)
        # Otherwise a 200 has gone out and an error body would pass for success. Returning drops the connection.

    async def _commit(self) -> None:
        if self._delivery.status is None:
            kind = b"text/event-stream; charset=utf-8" if self._stream else b"application/json"
            await self._start(200, [(b"content-type", kind), (b"cache-control", b"no-store")])
            if self._stream:
                await self._write(self._stream.open(self._cache.usage()))

    async def _start(self, status: int, headers: list[tuple[bytes, bytes]]) -> None:
        self._delivery.status = status
        await self._send({"type": "http.response.start", "status": status, "headers": headers})

    async def _write(self, pieces: list[Event] | list[str], *, last: bool = False) -> None:
        chunks = [str(piece) for piece in pieces]
        self._delivery.chunks += chunks
        await self._send({"type": "http.response.body", "body": "".join(chunks).encode(), "more_body": not last})
