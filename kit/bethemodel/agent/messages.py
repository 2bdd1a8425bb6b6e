"""The history is a list of these. It is the only memory there is, and all of it is sent with every request."""

from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Prompt:
    """Text in the user's role."""

    text: str


@dataclass(frozen=True)
class Call:
    """The model's wish that a tool be run. `arguments` is text that it wrote, so it may not be JSON at all."""

    id: str
    name: str
    arguments: str
    problem: str = ""  # why the call could not be read, in the text protocol


@dataclass(frozen=True)
class Usage:
    """The tokens of one request and its reply, as the provider reported them."""

    input: int = 0
    output: int = 0


@dataclass(frozen=True)
class Reply:
    """What the model answered."""

    text: str
    calls: tuple[Call, ...] = ()
    cut_short: bool = False  # it was refused, or ran out of output tokens
    written: str = ""  # in the text protocol, the whole reply as it was typed
    usage: Usage = field(default=Usage(), repr=False, compare=False)


@dataclass(frozen=True)
class Result:
    """What came of a call. Every call needs one, or a provider refuses the next request."""

    call: Call
    text: str
    failed: bool = False
    final: bool = False  # the tool ends the run, and `text` is the answer


Message = Prompt | Reply | Result


def unanswered(history: Sequence[Message]) -> tuple[Call, ...]:
    """The calls of the latest reply that have no result yet. Results follow their calls in order."""
    for results, message in enumerate(reversed(history)):
        if not isinstance(message, Result):
            return message.calls[results:] if isinstance(message, Reply) else ()
    return ()


def sendable(text: str) -> str:
    """A file name or a terminal can yield half of a character, and UTF-8 cannot carry that."""
    return text.encode("utf-8", "replace").decode("utf-8")
