"""A request as a prompt cache sees it: one row of blocks, with the tools, then the output schema, then the items."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from bethemodel.core.json_text import Json, compact_json
from bethemodel.core.request import Image, Item, Request, Tokens, ToolDefinition
from bethemodel.i18n import _

_BILLING_HEADER = "x-anthropic-billing-header:"


@dataclass(frozen=True, slots=True)
class Block:
    """One tool or item. Two blocks match if all but their places are equal."""

    json_path: str
    label: str  # all that must match before the text can, such as the role
    text: str
    images: tuple[Image, ...] = ()


class Prompt:
    """A request's blocks. Only their hashes are kept, at eight bytes each, and only once they have been needed."""

    def __init__(self, request: Request) -> None:
        self.request = request

    @cached_property
    def prefix_hashes(self) -> Sequence[int]:
        """A hash of the first block, of the first two, and so on."""
        blocks = map(_make_block, self._sources())
        hashes = (hash((block.label, block.text, block.images)) for block in blocks)
        return array("q", accumulate(hashes, lambda prefix, block: hash((prefix, block))))

    @cached_property
    def marks(self) -> tuple[int, ...]:
        """The length, in blocks, of each prefix that a Messages request asks to have cached, shortest first."""
        marked_paths = set(_marked_paths(self.request.body))
        sources = self._sources()
        lengths = {length for length, source in enumerate(sources, start=1) if source.json_path in marked_paths}
        if self.request.body.get("cache_control") and sources:  # at the top of a request, it marks the last block
            lengths.add(len(sources))
        return tuple(sorted(lengths))

    @property
    def block_count(self) -> int:
        """How many blocks it has."""
        return len(self.prefix_hashes)

    def block(self, index: int) -> Block:
        """Return one block, with its text."""
        return _make_block(self._sources()[index])

    def block_tokens(self, tokens: Tokens) -> list[int]:
        """Return the tokens of each block, taken from the counts that were made for the request."""
        counts = list(tokens.by_tool)
        if counts:
            counts[0] += tokens.tools - sum(tokens.by_tool)  # the namespace round the tools
        item_counts = list(zip(self.request.items, tokens.by_item, strict=True))
        if self.request.output_schema is not None:
            written_instructions = sum(count for item, count in item_counts if item.part == "instructions")
            counts.append(tokens.instructions - written_instructions)
        return counts + [count for item, count in item_counts if not _is_billing_header(item)]

    def _sources(self) -> list[ToolDefinition | Item]:
        """Return what the blocks are made from. These are the request's own objects, so no text is copied."""
        sources: list[ToolDefinition | Item] = list(self.request.tools)
        schema = self.request.output_schema
        if schema is not None:
            sources.append(Item("text", "system", _("the output schema"), compact_json(schema), "schema"))
        return sources + [item for item in self.request.items if not _is_billing_header(item)]


def _make_block(source: ToolDefinition | Item) -> Block:
    if isinstance(source, ToolDefinition):
        return Block(source.json_path, f"tool {source.name}", f"{source.description}\n{compact_json(source.schema)}")
    words = [source.role] if source.role else []
    if source.failed:
        words.append("error")
    elif source.kind != "text":
        words.append(source.kind)
    if source.name:
        words.append(source.name)
    if source.call_id:
        words.append(source.call_id)
    if source.continues:
        words.append("continued")
    return Block(source.json_path, " ".join(words), source.text, source.images)


def _marked_paths(body: Json) -> Iterator[str]:
    """Yield the place of each tool and block of a Messages body that has a `cache_control` mark."""
    arrays = {"tools": body.get("tools"), "system": body.get("system")}
    for index, message in enumerate(body.get("messages", ())):
        arrays[f"messages[{index}].content"] = message.get("content")
    for json_path, nodes in arrays.items():
        if isinstance(nodes, list):
            yield from (f"{json_path}[{index}]" for index, node in enumerate(nodes) if _has_mark(node))


def _has_mark(node: Json) -> bool:
    """Return whether a block is marked. A tool's result may have its mark on a part inside it."""
    parts = node["content"] if isinstance(node.get("content"), list) else ()
    return any(isinstance(part, dict) and part.get("cache_control") for part in (node, *parts))


def _is_billing_header(item: Item) -> bool:
    """Return whether this is Claude Code's first block, which differs in each request and which its provider skips."""
    return item.role == "system" and item.text.startswith(_BILLING_HEADER) and "\n" not in item.text.strip()
