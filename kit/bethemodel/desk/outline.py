"""How a request is arranged for reading: what is open, what is folded, and which call goes with which result."""

from collections.abc import Sequence
from dataclasses import dataclass

from bethemodel.core.request import Item, Request, Tokens

MAX_OPEN = 8  # of the newest items; the rest of a long batch is folded with the history


@dataclass(frozen=True)
class Outline:
    instructions: Sequence[int]
    history: Sequence[int]
    newest: Sequence[int]

    @classmethod
    def of(cls, request: Request) -> "Outline":
        newest = request.newest()[-MAX_OPEN:]
        instructions = [index for index, item in enumerate(request.items) if item.part == "instructions"]
        if not newest:
            return cls(instructions[:-1], [], instructions[-1:])
        return cls(instructions, [i for i in range(newest[0]) if request.items[i].part != "instructions"], newest)


def partner(items: Sequence[Item], index: int) -> int | None:
    """The result of a call, or the call of a result. Some agents reuse ids, so the nearest one is meant."""
    item = items[index]
    if not item.call_id:
        return None
    wanted, nearby = ("result", range(index + 1, len(items))) if item.kind == "call" else ("call", range(index)[::-1])
    return next((i for i in nearby if items[i].call_id == item.call_id and items[i].kind == wanted), None)


def headline(request: Request) -> str:
    """A few words to know a turn by."""
    if not (newest := request.newest()):
        return "Instructions only"
    item = request.items[newest[-1]]
    if item.kind == "result":
        call = partner(request.items, newest[-1])
        return f"Result of {request.items[call].name}" if call is not None else "A tool result"
    return item.text or ("An image" if item.images else "An empty message")


def tokens_of(tokens: Tokens | None, indexes: Sequence[int]) -> int | None:
    return sum(tokens.by_item[index] for index in indexes) if tokens else None
