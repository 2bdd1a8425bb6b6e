"""A Messages reply as events: at most one block of text, then a block for each call."""

from typing import Any

from bethemodel.core.json_text import compact_json
from bethemodel.core.reply import Failure, Reply, Usage
from bethemodel.core.turn import InternalTurn
from bethemodel.wire.base import Event
from bethemodel.wire.messages.writing import call_block, counts, ending, error, is_cut, response, text_block


class Stream:
    def __init__(self, turn: InternalTurn) -> None:
        self._turn = turn
        self._has_text = False

    def open(self, input_usage: Usage) -> list[Event]:
        return [_event("message_start", message=response(self._turn, Reply(), input_usage) | {"stop_reason": None})]

    def heartbeat(self) -> list[Event]:
        # Claude Code hangs up after ten minutes of pings, but waits on empty text. The SDKs would keep that block.
        return self.text("") if self._turn.request.agent == "Claude Code" else [_event("ping")]

    def text(self, text: str) -> list[Event]:
        start = [] if self._has_text else [_event("content_block_start", index=0, content_block=text_block(""))]
        self._has_text = True
        return [*start, _event("content_block_delta", index=0, delta={"type": "text_delta", "text": text})]

    def finish(self, reply: Reply, unsent: str, usage: Usage) -> list[Event]:
        events = self.text(unsent) if unsent else []
        if self._has_text:
            events.append(_event("content_block_stop", index=0))
        for index, call in enumerate(reply.calls, start=int(self._has_text)):
            block = call_block(call)
            arguments = call.arguments if is_cut(call, reply) else compact_json(block["input"])
            delta = {"type": "input_json_delta", "partial_json": arguments}
            events += [
                _event("content_block_start", index=index, content_block=block | {"input": {}}),
                _event("content_block_delta", index=index, delta=delta),
                _event("content_block_stop", index=index),
            ]
        return [*events, _event("message_delta", delta=ending(reply), usage=counts(usage)), _event("message_stop")]

    def fail(self, failure: Failure) -> list[Event]:
        return [Event(error(failure), "error")]


def _event(kind: str, **fields: Any) -> Event:
    return Event({"type": kind, **fields}, kind)
