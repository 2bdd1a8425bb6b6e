"""The functions that each wire's package offers by name. `definition.Wire` has all that a wire consists of."""

from typing import Protocol

from bethemodel.core.json_text import Json
from bethemodel.core.reply import Failure, Reply, Usage
from bethemodel.core.request import Request
from bethemodel.core.turn import InternalTurn


class Wire(Protocol):
    """A wire's package, such as `bethemodel.wire.chat`."""

    NAME: str

    def parse(self, body: Json) -> Request: ...
    def response(self, turn: InternalTurn, reply: Reply, usage: Usage) -> Json: ...
    def error(self, failure: Failure) -> Json: ...
