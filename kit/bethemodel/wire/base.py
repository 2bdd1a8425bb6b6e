"""What every wire offers the server."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from bethemodel.core.jsontext import Json
from bethemodel.core.reply import Failure, Reply, Usage
from bethemodel.core.request import Request
from bethemodel.core.turn import Turn


@dataclass(frozen=True, slots=True)
class Stamp:
    """What a reply says about the request that it answers."""

    turn: Turn

    @property
    def request(self) -> Request:
        return self.turn.request

    @property
    def id(self) -> str:
        return self.turn.id

    @property
    def created(self) -> int:
        return int(self.turn.arrived)

    @property
    def answered(self) -> int:
        return int(self.turn.ended or self.turn.arrived)


@dataclass(frozen=True, slots=True)
class Event:
    data: Json | str
    name: str = ""

    def __str__(self) -> str:
        data = self.data if isinstance(self.data, str) else dump(self.data)
        return f"event: {self.name}\ndata: {data}\n\n" if self.name else f"data: {data}\n\n"


class Streaming(Protocol):
    """One streamed reply: `open`, any number of `text` and `heartbeat`, then `finish` or `fail`."""

    def open(self, input_usage: Usage) -> list[Event]: ...
    def heartbeat(self) -> list[Event]: ...
    def text(self, text: str) -> list[Event]: ...
    def finish(self, reply: Reply, unsent: str, usage: Usage) -> list[Event]:
        """The end of the text, the calls and the ending. `unsent` is what has not been through `text`."""

    def fail(self, failure: Failure) -> list[Event]: ...


class Wire(Protocol):
    NAME: str

    def parse(self, body: Json) -> Request: ...
    def response(self, stamp: Stamp, reply: Reply, usage: Usage) -> Json: ...
    def error(self, failure: Failure) -> Json: ...
    @property
    def Stream(self) -> Callable[[Stamp], Streaming]: ...


def dump(value: Json) -> str:
    """ASCII only, so that no client splits a line at U+2028."""
    return json.dumps(value, separators=(",", ":"))
