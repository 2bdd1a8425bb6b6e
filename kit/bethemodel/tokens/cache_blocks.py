"""A request as a prompt cache sees it: tools, then the output schema, then the items, as one row of blocks."""

from collections.abc import Iterator
from dataclasses import dataclass

from bethemodel.core.json_text import compact_json
from bethemodel.core.request import Image, Item, Request, Tokens, ToolDefinition

_BILLING_BLOCK = "x-anthropic-billing-header:"


@dataclass(frozen=True, slots=True)
class Block:
    place: str
    label: str  # all that must match before the text can
    text: str
    images: tuple[Image, ...] = ()

    def key(self) -> int:
        return hash((self.label, self.text, self.images))


def sources(request: Request) -> list[ToolDefinition | Item]:
    """What the blocks are made from. These are the request's own objects, so no text is copied."""
    schema = request.output_schema
    wanted = [] if schema is None else [Item("text", "system", "the output schema", compact_json(schema), "schema")]
    return [*request.tools, *wanted, *(item for item in request.items if not _left_out(item))]


def block(source: ToolDefinition | Item) -> Block:
    if isinstance(source, ToolDefinition):
        return Block(source.place, f"tool {source.name}", f"{source.description}\n{compact_json(source.schema)}")
    kind = "error" if source.failed else "" if source.kind == "text" else source.kind
    words = (source.role, kind, source.name, source.call_id, "continued" if source.continues else "")
    return Block(source.place, " ".join(filter(None, words)), source.text, source.images)


def sizes(request: Request, tokens: Tokens) -> list[int]:
    """The tokens of each block, from counts that have already been made."""
    tools = list(tokens.by_tool)
    if tools:
        tools[0] += tokens.tools - sum(tools)  # the framing round them
    items = list(zip(request.items, tokens.by_item, strict=True))
    schema = tokens.instructions - sum(count for item, count in items if item.part == "instructions")
    wanted = [] if request.output_schema is None else [schema]
    return [*tools, *wanted, *(count for item, count in items if not _left_out(item))]


def marks(request: Request) -> tuple[int, ...]:
    """The length, in blocks, of each prefix that a Messages request asks to have cached."""
    marked, row = set(_marked_places(request)), sources(request)
    found = {length for length, source in enumerate(row, start=1) if source.place in marked}
    if request.body.get("cache_control") and row:  # at the top of a request, it marks the last block
        found.add(len(row))
    return tuple(sorted(found))


def _marked_places(request: Request) -> Iterator[str]:
    body = request.body
    arrays = {"tools": body.get("tools"), "system": body.get("system")}
    arrays |= {f"messages[{i}].content": message.get("content") for i, message in enumerate(body.get("messages", ()))}
    for place, nodes in arrays.items():
        for index, node in enumerate(nodes if isinstance(nodes, list) else ()):
            inner = node["content"] if isinstance(node.get("content"), list) else ()
            if any(isinstance(part, dict) and part.get("cache_control") for part in (node, *inner)):
                yield f"{place}[{index}]"


def _left_out(item: Item) -> bool:
    """Claude Code starts with a block that differs from one request to the next, and that its provider skips."""
    return item.role == "system" and item.text.startswith(_BILLING_BLOCK) and "\n" not in item.text.strip()
