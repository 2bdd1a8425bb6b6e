"""A Responses reply as events. Some clients take the items from their own events and some from the last: send both."""

import itertools
from typing import Any

from bethemodel.core.json_text import Json
from bethemodel.core.reply import Failure, Reply, Usage
from bethemodel.core.turn import InternalTurn
from bethemodel.wire.base import Event
from bethemodel.wire.openai_errors import error
from bethemodel.wire.responses.writing import failed, message, part, response, unfinished

# For each kind of call: the field that is streamed, and the name of its events.
_STREAMED = {
    "function_call": ("arguments", "function_call_arguments"),
    "custom_tool_call": ("input", "custom_tool_call_input"),
}


class Stream:
    def __init__(self, turn: InternalTurn) -> None:
        self._turn = turn
        self._numbers = itertools.count()
        self._in_text = {"item_id": message(turn, [])["id"], "output_index": 0, "content_index": 0}
        self._said: str | None = None  # None until the message has been opened

    def open(self, input_usage: Usage) -> list[Event]:
        return [self._event("created", response=unfinished(self._turn)), *self.heartbeat()]

    def heartbeat(self) -> list[Event]:
        return [self._event("in_progress", response=unfinished(self._turn))]

    def text(self, text: str) -> list[Event]:
        events = []
        if self._said is None:
            events = [self._open_message(), self._event("content_part.added", **self._in_text, part=part(""))]
        self._said = (self._said or "") + text
        return [*events, self._event("output_text.delta", **self._in_text, delta=text, logprobs=[])]

    def finish(self, reply: Reply, unsent: str, usage: Usage) -> list[Event]:
        whole, events = response(self._turn, reply, usage), []
        for index, item in enumerate(whole["output"]):
            if item["type"] != "message":
                events += self._call(item, index)
            elif reply.stop != "refusal":
                events += self.text(unsent) if unsent or self._said is None else []
                events += self._close_text(reply.text)
            else:
                # Progress has gone out as ordinary text, and cannot be taken back.
                progress = [part(self._said)] if self._said else []
                item["content"] = [*progress, part(unsent, refusal=True)]
                events += self._close_text(self._said) if self._said else [self._open_message()]
                events += self._refusal(unsent, len(progress))
            events.append(self._event("output_item.done", output_index=index, item=item))
        return [*events, self._event(whole["status"], response=whole)]

    def fail(self, failure: Failure) -> list[Event]:
        # The spec has the error's fields flat, and the Python SDK raises only when they are nested.
        nested = error(failure)
        event = nested["error"] | nested | {"type": "error", "sequence_number": next(self._numbers)}
        return [Event(event, "error"), self._event("failed", response=failed(self._turn, failure))]

    def _open_message(self) -> Event:
        return self._event("output_item.added", output_index=0, item=message(self._turn, [], "in_progress"))

    def _close_text(self, text: str) -> list[Event]:
        return [
            self._event("output_text.done", **self._in_text, text=text, logprobs=[]),
            self._event("content_part.done", **self._in_text, part=part(text)),
        ]

    def _refusal(self, text: str, content_index: int) -> list[Event]:
        at = self._in_text | {"content_index": content_index}
        return [
            self._event("content_part.added", **at, part=part("", refusal=True)),
            self._event("refusal.delta", **at, delta=text),
            self._event("refusal.done", **at, refusal=text),
            self._event("content_part.done", **at, part=part(text, refusal=True)),
        ]

    def _call(self, item: Json, index: int) -> list[Event]:
        begun = item | {"status": "in_progress"}
        if item["type"] not in _STREAMED:
            return [self._event("output_item.added", output_index=index, item=begun)]
        field, name = _STREAMED[item["type"]]
        at = {"item_id": item["id"], "output_index": index}
        return [
            self._event("output_item.added", output_index=index, item=begun | {field: ""}),
            self._event(f"{name}.delta", **at, delta=item[field]),
            self._event(f"{name}.done", **at, name=item["name"], **{field: item[field]}),
        ]

    def _event(self, kind: str, /, **fields: Any) -> Event:
        name = f"response.{kind}"
        return Event({"type": name, "sequence_number": next(self._numbers), **fields}, name)
