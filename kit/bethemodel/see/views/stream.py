"""A request as the one stream of text that a model continues."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from bethemodel.core.json_text import compact_json
from bethemodel.core.request import Request
from bethemodel.core.turn import Turn
from bethemodel.render.view import View
from bethemodel.see.drawing import counted, draw, ends, gist, one_turn, shortened
from bethemodel.tokens import namespace

MAX_CHARACTERS = 80_000
SOURCES = {
    "instructions": "Instructions",
    "tools": "Tool definitions",
    "messages": "User",
    "model": "Model",
    "results": "Tool results",
}
CAVEAT = "An illustration: every model has its own markers and order, and its provider adds them."


@dataclass(frozen=True)
class Block:
    source: str
    opening: str
    text: str
    closing: str = "<|end|>"


def stream(turn: Turn) -> View:
    """The request flattened into one stream with role markers, and coloured by who wrote each part."""
    head, left_out, tail = ends(list(_blocks(one_turn(turn).request)), 40, 80)
    gap = [Block("", "", f" […{counted(left_out, 'item')} left out…] ", "")] if left_out else []
    blocks = [*head, *gap, *tail]
    room = _share([len(block.text) for block in blocks])
    blocks = [replace(block, text=shortened(block.text, room)) for block in blocks]
    last = "<|start|>assistant<|message|>"
    return draw(
        "stream",
        [CAVEAT, *(block.opening + block.text + block.closing for block in blocks), last],
        caveat=CAVEAT,
        blocks=blocks,
        last=last,
        sources={key: name for key, name in SOURCES.items() if any(block.source == key for block in blocks)},
    )


def _blocks(request: Request) -> Iterator[Block]:
    blocks: list[Block] = []
    called: dict[str, str] = {}
    previous = ""
    for item in request.items:
        role = gist(item.role, 30)
        if item.kind == "call":
            called[item.call_id] = gist(item.name)
            role += f" to={called[item.call_id]}"
        elif item.kind == "result":
            role = f"tool from={called[item.call_id]}" if item.call_id in called else "tool"
        source = "model" if item.role == "assistant" else item.part
        text = item.text + "<|image|>" * len(item.images)
        if item.continues and role == previous and item.kind == "text":
            blocks[-1] = replace(blocks[-1], closing="\n")
            blocks.append(Block(source, "", text))
        elif text or item.kind != "text":
            blocks.append(Block(source, f"<|start|>{role}<|message|>", text))
        else:
            role = ""
        previous = role
    lead = next((index for index, block in enumerate(blocks) if block.source != "instructions"), len(blocks))
    yield from blocks[:lead]
    system = "<|start|>system<|message|>"
    if request.tools:
        declarations = "".join(map(namespace.declaration, request.tools))
        yield Block("tools", system, namespace.OPENING + declarations + namespace.CLOSING)
    if request.output_schema is not None:
        yield Block("instructions", system, f"Answer in JSON that fits {compact_json(request.output_schema)}")
    yield from blocks[lead:]


def _share(lengths: list[int]) -> int:
    """How long a block may be. Short ones stay whole, and the long ones split what room is left."""
    room = MAX_CHARACTERS
    for done, length in enumerate(sorted(lengths)):
        if length > (share := room // (len(lengths) - done)):
            return share
        room -= length
    return MAX_CHARACTERS
