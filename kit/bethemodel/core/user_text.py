"""Telling what a user typed from the tagged context that their agent wrapped around it."""

import re

from bethemodel.core.request import Request

_OPENING = re.compile(r"^<([A-Za-z][\w-]{2,40})(?: [^<>\n]{0,200})?>", re.MULTILINE)
_MAX_BLOCKS = 20


def split_tags(request: Request, index: int) -> list[tuple[str, str]]:
    """An item's text as (tag, text) pieces, where the user's own words have no tag. Only known agents wrap."""
    item = request.items[index]
    text, pieces, done = item.text, [], 0
    if not request.agent or item.role != "user" or item.kind != "text":
        return [("", text)]
    for _ in range(_MAX_BLOCKS):
        if not (opening := _OPENING.search(text, done)) or (end := text.find(f"</{opening[1]}>", opening.end())) < 0:
            break
        end += len(opening[1]) + 3
        pieces += [("", text[done : opening.start()].strip()), (opening[1], text[opening.start() : end])]
        done = end
    pieces.append(("", text[done:].strip()))
    return [piece for piece in pieces if piece[1]] or [("", text)]


def user_text_at(request: Request, index: int) -> str:
    return "\n".join(text for tag, text in split_tags(request, index) if not tag)


def last_user_index(request: Request) -> int | None:
    """The index of the latest message that has words of the user's own."""
    spoken = (i for i in reversed(range(len(request.items))) if request.items[i].role == "user")
    return next((i for i in spoken if request.items[i].kind == "text" and user_text_at(request, i).strip()), None)
