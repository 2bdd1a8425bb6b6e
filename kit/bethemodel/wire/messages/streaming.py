"""Streaming a reply as Messages events."""

from typing import Any

from bethemodel.core.json_text import compact_json
from bethemodel.core.reply import Call, Failure, Reply, Usage
from bethemodel.core.request import Request
from bethemodel.core.turn import InternalTurn
from bethemodel.wire.agents import CLAUDE_CODE
from bethemodel.wire.events import Event
from bethemodel.wire.messages.writing import (
    is_truncated,
    write_call_block,
    write_error,
    write_response,
    write_stop_fields,
    write_text_block,
    write_usage,
)


class MessagesStream:
    """A `ReplyStream` of at most one block of text, then a block for each call. Each has a start, deltas and a stop."""

    def __init__(self, turn: InternalTurn) -> None:
        self._turn = turn
        self._text_started = False

    def open(self, input_usage: Usage) -> list[Event]:
        """Send an empty message, with the usage of the input."""
        message = write_response(self._turn, Reply(), input_usage) | {"stop_reason": None}
        return [_event("message_start", message=message)]

    def heartbeat(self) -> list[Event]:
        """Send a ping, or empty text to Claude Code, which hangs up after ten minutes of pings.

        Others do not get the empty text, because the SDKs would keep it as a block of the final message.
        """
        if self._turn.request.agent == CLAUDE_CODE:
            return self.text("")
        return [_event("ping")]

    def text(self, text: str) -> list[Event]:
        """Send a piece of text, starting its block if this is the first."""
        events = []
        if not self._text_started:
            self._text_started = True
            events.append(_event("content_block_start", index=0, content_block=write_text_block("")))
        events.append(_event("content_block_delta", index=0, delta={"type": "text_delta", "text": text}))
        return events

    def finish(self, reply: Reply, unsent_text: str, usage: Usage) -> list[Event]:
        """Send the rest of the text, each call, and then the reason for stopping with the usage."""
        events = self.text(unsent_text) if unsent_text else []
        first_call_index = 0
        if self._text_started:
            events.append(_event("content_block_stop", index=0))
            first_call_index = 1
        for index, call in enumerate(reply.calls, start=first_call_index):
            events += _call_events(self._turn.request, call, reply, index)
        events.append(_event("message_delta", delta=write_stop_fields(reply), usage=write_usage(self._turn, usage)))
        events.append(_event("message_stop"))
        return events

    def fail(self, failure: Failure) -> list[Event]:
        """Send the error's body as an event."""
        return [Event(write_error(failure), "error")]


def _call_events(request: Request, call: Call, reply: Reply, index: int) -> list[Event]:
    block = write_call_block(request, call)
    arguments = call.arguments if is_truncated(call, reply) else compact_json(block["input"])
    return [
        _event("content_block_start", index=index, content_block=block | {"input": {}}),
        _event("content_block_delta", index=index, delta={"type": "input_json_delta", "partial_json": arguments}),
        _event("content_block_stop", index=index),
    ]


def _event(name: str, **fields: Any) -> Event:
    return Event({"type": name, **fields}, name)
