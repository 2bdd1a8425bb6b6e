"""A reply as Chat Completions chunks."""

from bethemodel.core.json_text import Json
from bethemodel.core.reply import Failure, Reply, Usage
from bethemodel.core.turn import InternalTurn
from bethemodel.wire.base import Event
from bethemodel.wire.chat.writing import counts, envelope, finish_reason, function_call
from bethemodel.wire.openai_errors import error


class Stream:
    def __init__(self, turn: InternalTurn) -> None:
        self._turn = turn

    def open(self, input_usage: Usage) -> list[Event]:
        return [self._chunk({"role": "assistant"})]

    def heartbeat(self) -> list[Event]:
        return [self._chunk({})]

    def text(self, text: str) -> list[Event]:
        return [self._chunk({"content": text})]

    def finish(self, reply: Reply, unsent: str, usage: Usage) -> list[Event]:
        events = [self._chunk({"refusal" if reply.stop == "refusal" else "content": unsent})] if unsent else []
        # The chunk type has no form for a custom call, so every streamed call is written as a function.
        events += [
            self._chunk({"tool_calls": [{"index": i, **function_call(call)}]}) for i, call in enumerate(reply.calls)
        ]
        events.append(self._chunk({}, finish_reason(reply)))
        if (self._turn.request.body.get("stream_options") or {}).get("include_usage"):
            last = envelope(self._turn, "chat.completion.chunk", {})
            events.append(Event(last | {"choices": [], "usage": counts(self._turn, usage)}))
        return [*events, Event("[DONE]")]

    def fail(self, failure: Failure) -> list[Event]:
        return [Event(error(failure))]

    def _chunk(self, delta: Json, reason: str | None = None) -> Event:
        return Event(envelope(self._turn, "chat.completion.chunk", {"delta": delta, "finish_reason": reason}))
