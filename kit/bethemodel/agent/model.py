"""The model, as the agent sees it: a function from instructions, history and tools to one reply."""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import openai

from bethemodel.agent import text_protocol
from bethemodel.agent.messages import Message, Reply, Usage
from bethemodel.agent.tools import Tool
from bethemodel.agent.wires import WIRES
from bethemodel.core.headers import PROTOCOL_HEADER, PURPOSE_HEADER

PROTOCOLS = ("native", "text")
_TOO_LONG = re.compile(r"context[ _](length|window|size)|(prompt|input|context|request) is too long", re.IGNORECASE)


@dataclass(frozen=True)
class Model:
    client: openai.OpenAI
    name: str
    wire: str
    protocol: str
    session_id: str  # only a label, by which a desk or a proxy can group requests: no model remembers anything by it
    labels: Mapping[str, str] = field(default_factory=dict, compare=False)  # more headers, by which a worker is known
    spent: list[Usage] = field(default_factory=list, init=False, repr=False, compare=False)
    numbers: Iterator[int] = field(default_factory=lambda: itertools.count(1), init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        if self.wire not in WIRES:
            raise ValueError(f"wire is 'chat' or 'responses', not {self.wire!r}.")
        if self.protocol not in PROTOCOLS:
            raise ValueError(f"protocol is 'native' or 'text', not {self.protocol!r}.")

    def prepare(
        self, instructions: str, history: Sequence[Message], tools: Iterable[Tool]
    ) -> tuple[str, Sequence[Message], Sequence[Tool]]:
        """What goes on the wire. In the text protocol the API hears of no tools: they are only words."""
        if self.protocol == "text":
            return text_protocol.instruct(instructions, list(tools)), text_protocol.as_text(history), []
        return instructions, history, list(tools)

    def ask(self, instructions: str, history: Sequence[Message], tools: Iterable[Tool], purpose: str = "") -> Reply:
        tools = list(tools)
        headers = {"x-session-id": self.session_id, **self.labels}
        if purpose:
            headers[PURPOSE_HEADER] = purpose
        if self.protocol == "text":
            headers[PROTOCOL_HEADER] = "text"
        reply = WIRES[self.wire](self.client, self.name, *self.prepare(instructions, history, tools), headers)
        self.spent.append(reply.usage)
        return text_protocol.read(reply, tools) if self.protocol == "text" and tools else reply


def too_long(error: openai.APIError) -> bool:
    """OpenAI has a code for this. Other providers only have words."""
    status = getattr(error, "status_code", 400)
    in_words = status == 400 and bool(_TOO_LONG.search(error.message))
    return error.code == "context_length_exceeded" or status == 413 or in_words
