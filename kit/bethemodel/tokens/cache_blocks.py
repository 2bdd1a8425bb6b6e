"""A request as a prompt cache sees it: one row of blocks, with the tools, then the output schema, then the items.

A tool that an item loads is part of that item's block.
"""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, takewhile, zip_longest

from bethemodel.core.json_text import compact_json
from bethemodel.core.request import Image, Item, Request, Tokens, ToolDefinition
from bethemodel.i18n import _
from bethemodel.tokens.cache_marks import is_explicit_only, marked_paths, marks_last_block
from bethemodel.tokens.cache_settings import Section, Setting, read_settings
from bethemodel.tokens.count import count_text

_BILLING_HEADER = "x-anthropic-billing-header:"
_MAX_BREAKPOINTS = 4  # that one request may write, on OpenAI's wires
_RESULT_ROLES = ("tool", "function")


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
        """The length, in blocks, of each prefix that the client marked for caching, shortest first."""
        return self.marks_with_ttl(None)

    def marks_with_ttl(self, ttl: str | None) -> tuple[int, ...]:
        """Return those of `marks` that ask for a lifetime such as "1h", or all of them for None."""
        paths = marked_paths(self.request, ttl)
        sources = self._sources()
        length_by_path = {source.json_path: length for length, source in enumerate(sources, start=1)}
        lengths = {length for path, length in length_by_path.items() if path in paths}
        if marks_last_block(self.request, ttl) and sources:
            lengths.add(len(sources))
        return tuple(sorted(lengths))

    @cached_property
    def breakpoints(self) -> tuple[int, ...]:
        """The length of each prefix that OpenAI would write: the latest marks, and the latest of `message_ends`."""
        implicit = [] if is_explicit_only(self.request) else self.message_ends()[-1:]
        return (*self.marks, *implicit)[-_MAX_BREAKPOINTS:]

    def message_ends(self) -> list[int]:
        """Return the length at the end of the opening instructions, of each user message and of each run of results."""
        instructions_end = self.instructions_end()
        ends = [instructions_end] if instructions_end else []
        items = self._items()
        for length, (item, following) in enumerate(zip_longest(items, items[1:]), start=self._first_item_index() + 1):
            ends_user_message = item.role == "user" and not (following and following.continues)
            ends_results = item.role in _RESULT_ROLES and not (following and following.role in _RESULT_ROLES)
            if ends_user_message or ends_results:
                ends.append(length)
        return ends

    def instructions_end(self) -> int:
        """Return the length at the end of the system and developer messages that open the request, or 0 with none."""
        instructions = list(takewhile(lambda item: item.part == "instructions", self._items()))
        return self._first_item_index() + len(instructions) if instructions else 0

    @cached_property
    def settings(self) -> list[Setting]:
        """The settings that are part of the prompt."""
        return read_settings(self.request)

    def settings_within(self, length: int) -> tuple[Setting, ...]:
        """Return the settings that a prefix of this length depends on."""
        return tuple(setting for setting in self.settings if self._section_starts[setting.section] < length)

    def key_at(self, length: int) -> int:
        """Return what a prefix is kept under: a hash of its blocks, and of the settings that it depends on."""
        return hash((self.prefix_hashes[length - 1], self.settings_within(length)))

    def stored_end(self) -> int:
        """Return the length at the last item that the server filled in, or 0 if the client sent them all."""
        numbered = enumerate(self._items(), start=self._first_item_index() + 1)
        return max((length for length, item in numbered if item.stored), default=0)

    def positions(self) -> list[int]:
        """Return each block's position as Anthropic counts: a run of calls has one, and so has a run of results."""
        positions = []
        position = 0
        previous_kind = ""
        for source in self._sources():
            continues_run = source.kind == previous_kind and source.kind in ("call", "result")
            if not continues_run:
                position += 1
            positions.append(position)
            previous_kind = source.kind
        return positions

    @property
    def block_count(self) -> int:
        """How many blocks it has."""
        return len(self.prefix_hashes)

    def block(self, index: int) -> Block:
        """Return one block, with its text."""
        return _make_block(self._sources()[index])

    def block_tokens(self, tokens: Tokens) -> list[int]:
        """Return the tokens of each block, taken from the counts that were made for the request."""
        tools_by_place = self.request.tools_by_place()
        tool_counts = list(tokens.by_tool)
        if tool_counts:
            first_tool = min(tools_by_place[""], default=0)
            tool_counts[first_tool] += tokens.tools - sum(tokens.by_tool)  # the namespace round the tools
        counts = [tool_counts[index] for index in tools_by_place.pop("")]
        if output_text := self.request.output_text():
            counts.append(count_text(output_text))
        for item, count in zip(self.request.items, tokens.by_item, strict=True):
            if not _is_billing_header(item):
                counts.append(count + sum(tool_counts[index] for index in tools_by_place.pop(item.json_path, ())))
        return counts

    def _sources(self) -> list[ToolDefinition | Item]:
        """Return what the blocks are made from. Nearly all are the request's own objects, so little text is copied."""
        tools = self.request.tools
        tools_by_place = self.request.tools_by_place()
        sources: list[ToolDefinition | Item] = [tools[index] for index in tools_by_place.pop("")]
        if output_text := self.request.output_text():
            sources.append(Item("text", "system", _("the output schema"), output_text, "schema"))
        for item in self._items():
            loaded = [_make_block(tools[index]) for index in tools_by_place.pop(item.json_path, ())]
            definitions = "".join(f"\n{block.label}\n{block.text}" for block in loaded)
            sources.append(replace(item, text=item.text + definitions) if loaded else item)
        return sources

    def _items(self) -> list[Item]:
        return [item for item in self.request.items if not _is_billing_header(item)]

    @cached_property
    def _section_starts(self) -> dict[Section, int]:
        messages_start = self.instructions_end() or self._first_item_index()
        return {"tools": 0, "instructions": self._opening_tool_count(), "messages": messages_start}

    def _opening_tool_count(self) -> int:
        return len(self.request.tools_by_place()[""])

    def _first_item_index(self) -> int:
        """Return how many blocks come before the items."""
        schema_blocks = 1 if self.request.output_text() else 0
        return self._opening_tool_count() + schema_blocks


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


def _is_billing_header(item: Item) -> bool:
    """Return whether this is Claude Code's first block, which differs in each request and which its provider skips."""
    return item.role == "system" and item.text.startswith(_BILLING_HEADER) and "\n" not in item.text.strip()
