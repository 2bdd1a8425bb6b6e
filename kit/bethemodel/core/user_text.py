"""Telling what a user typed from the context that their agent wrapped around it in <tags>."""

import re
from typing import NamedTuple

from bethemodel.core.request import Request

_OPENING_TAG = re.compile(r"^<([A-Za-z][\w-]{2,40})(?: [^<>\n]{0,200})?>", re.MULTILINE)
_MAX_TAGGED_BLOCKS = 20


class Segment(NamedTuple):
    """A stretch of a message: a whole tagged block, or the user's own words, whose `tag` is empty."""

    tag: str
    text: str


def split_tags(request: Request, index: int) -> list[Segment]:
    """Split an item's text into tagged blocks and the words between. Only a known agent's user messages are split."""
    item = request.items[index]
    text = item.text
    if not request.agent or item.role != "user" or item.kind != "text":
        return [Segment("", text)]
    segments = []
    position = 0
    for _block in range(_MAX_TAGGED_BLOCKS):
        opening = _OPENING_TAG.search(text, position)
        if opening is None:
            break
        closing = f"</{opening[1]}>"
        closing_start = text.find(closing, opening.end())
        if closing_start < 0:
            break
        segments.append(Segment("", text[position : opening.start()].strip()))
        position = closing_start + len(closing)
        segments.append(Segment(opening[1], text[opening.start() : position]))
    segments.append(Segment("", text[position:].strip()))
    return [segment for segment in segments if segment.text] or [Segment("", text)]


def user_text_at(request: Request, index: int) -> str:
    """Return the user's own words in an item, without the agent's tagged blocks."""
    return "\n".join(segment.text for segment in split_tags(request, index) if not segment.tag)


def last_user_index(request: Request) -> int | None:
    """Return the index of the latest message that has words of the user's own."""
    for index in reversed(range(len(request.items))):
        item = request.items[index]
        if item.role == "user" and item.kind == "text" and user_text_at(request, index).strip():
            return index
    return None
