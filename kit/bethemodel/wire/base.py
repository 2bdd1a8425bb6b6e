"""What every wire offers the server."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from bethemodel.core.json_text import Json, ascii_json
from bethemodel.core.reply import Failure, Reply, Usage
from bethemodel.core.request import Request
from bethemodel.core.turn import InternalTurn


@dataclass(frozen=True, slots=True)
class Event:
    data: Json | str
    name: str = ""

    def __str__(self) -> str:
        data = self.data if isinstance(self.data, str) else ascii_json(self.data)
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
    def response(self, turn: InternalTurn, reply: Reply, usage: Usage) -> Json: ...
    def error(self, failure: Failure) -> Json: ...
    @property
    def Stream(self) -> Callable[[InternalTurn], Streaming]: ...
