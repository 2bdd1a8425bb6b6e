"""A task that came by MCP: putting it on the desk, and waiting for it, in one call or over several."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from starlette.types import Message

from bethemodel.core.inbox import Inbox
from bethemodel.core.json_text import Json, replace_surrogates
from bethemodel.core.reply import Reply, RequestError, Usage
from bethemodel.core.turn import InternalTurn
from bethemodel.server.waiting import ThreadSafeEvent
from bethemodel.tokens.count import count_reply
from bethemodel.tokens.tokenizer import TOKENIZER
from bethemodel.wire import fields, mcp
from bethemodel.wire.overflow import context_too_long

Progress = Callable[[str | None], Awaitable[None]]  # None is a heartbeat


@dataclass
class Exchange:
    """One HTTP request to /mcp. It notes what is sent back, for the turn's history."""

    alarm: ThreadSafeEvent = field(default_factory=ThreadSafeEvent)
    turn: InternalTurn | None = None
    status: int | None = None
    over: bool = False

    def record(self, message: Message) -> None:
        self.status = message.get("status", self.status)
        text = message.get("body", b"").decode(errors="replace")
        if self.turn is None or not text:
            return
        delivery = self.turn.delivery
        delivery.status = self.status
        if text.startswith(":") or ('"method":"notifications/progress"' in text and '"message":' not in text):
            delivery.heartbeats += 1
        else:
            delivery.chunks.append(text)

    def end(self) -> None:
        self.over = True
        self.alarm.set()
        if self.turn:
            self.turn.notify_changed()


class Tasks:
    def __init__(self, inbox: Inbox, heartbeat: float) -> None:
        self._inbox, self._heartbeat = inbox, heartbeat
        self._turns: dict[str, InternalTurn] = {}  # by ticket
        self._alarms: dict[str, set[ThreadSafeEvent]] = {}  # of the calls that are waiting on each ticket

    async def call(self, name: str, arguments: Json, exchange: Exchange, progress: Progress | None) -> Json:
        try:
            mcp.check(name, arguments)
            seconds = mcp.patience(arguments)
            turn = self._admit(arguments, progress is not None) if name == mcp.DELEGATE else self._find(arguments)
        except RequestError as refused:
            self._inbox.report(replace_surrogates(f"An MCP call was refused. {refused}"))
            return mcp.refusal(refused.failure)
        exchange.turn = turn
        if name == mcp.CANCEL:
            turn.hang_up()
        try:
            tokens = await asyncio.to_thread(lambda: turn.tokens)
            await self._wait(turn, seconds, exchange, progress)
        except BaseException:  # the client cancelled the call
            turn.hang_up()
            raise
        if exchange.over:  # the socket dropped, which the SDK does not count as a cancellation for every client
            turn.hang_up()
        if isinstance(turn.outcome, Reply) and turn.usage is None:
            turn.usage = Usage(tokens.total, await asyncio.to_thread(count_reply, turn.outcome))
            turn.notify_changed()
        return mcp.result(turn)

    def _admit(self, arguments: Json, stream: bool) -> InternalTurn:
        turn = InternalTurn(mcp.parse(arguments, stream=stream), TOKENIZER, context_too_long)
        turn = self._inbox.admit(turn)  # a retry gets the earlier turn, and so the same ticket
        self._turns[turn.id] = turn
        alarms = self._alarms.setdefault(turn.id, set())

        def wake() -> None:
            for alarm in alarms.copy():
                alarm.set()

        turn.delivery.wake = wake
        return turn

    def _find(self, arguments: Json) -> InternalTurn:
        ticket = fields.required(arguments, "ticket", str)
        if ticket not in self._turns:
            advice = f"Tickets last until the desk stops. Call {mcp.DELEGATE} for a new one."
            raise RequestError(404, f"This desk has no ticket {ticket[:100]!r}. {advice}")
        return self._turns[ticket]

    async def _wait(self, turn: InternalTurn, seconds: float, exchange: Exchange, progress: Progress | None) -> None:
        now = asyncio.get_running_loop().time
        deadline, beat, told = now() + seconds, now() + self._heartbeat, 0
        self._alarms[turn.id].add(exchange.alarm)
        try:
            while turn.state == "waiting" and not exchange.over and now() < deadline:
                if progress and told < len(turn.progress):
                    await progress(turn.progress[told])
                    told += 1
                elif not await exchange.alarm.wait(min(beat, deadline)) and now() < deadline:
                    beat = now() + self._heartbeat
                    if progress:
                        await progress(None)
        finally:
            self._alarms[turn.id].discard(exchange.alarm)
