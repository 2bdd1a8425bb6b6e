"""Turns as one HTML page. Each shows only what its request added, so the page reads as the conversation did."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

from bethemodel.core.reply import Reply
from bethemodel.core.request import Image, Item, ToolDefinition
from bethemodel.core.turn import InternalTurn
from bethemodel.core.user_text import last_user_index, user_text_at
from bethemodel.recording import lines
from bethemodel.recording.resources import STATIC, TEMPLATES
from bethemodel.render.assets import THEME_CSS, inline_css
from bethemodel.wire.titles import WIRE_TITLES

_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")


@dataclass(frozen=True)
class Step:
    turn: InternalTurn
    items: list[Item]  # those that the page has not shown yet
    tools: list[ToolDefinition]
    dropped: int  # items of the previous request that this one no longer has
    withdrawn: list[str]  # and its tools


def write(turns: Iterable[InternalTurn], secrets: Iterable[str] = ()) -> str:
    # By way of a recording, so that one piece of code decides what may leave the desk.
    clean, _ = lines.read(lines.write(turns, secrets).encode(), "The recording")
    first = next((turn.request for turn in clean if turn.request.purpose == "turn"), clean[0].request)
    asked = last_user_index(first)
    return TEMPLATES.render(
        "page.html",
        title=user_text_at(first, asked) if asked is not None else "A conversation",
        date=f"{datetime.fromtimestamp(clean[0].arrived, UTC):%Y-%m-%d %H:%M} UTC",
        steps=[_step(turn) for turn in clean],
        largest=max(turn.tokens.total for turn in clean),
        several=len({turn.conversation for turn in clean}) > 1,
        wires=WIRE_TITLES,
        inline=_inline,
        css=inline_css([THEME_CSS, STATIC / "page.css"]),
    )


def _step(turn: InternalTurn) -> Step:
    request, previous = turn.request, turn.previous
    if previous is None:
        return Step(turn, list(request.items), list(request.tools), 0, [])
    before = Counter(map(_identity, previous.request.items))
    dropped = (before - Counter(map(_identity, request.items))).total()
    if isinstance(reply := previous.outcome, Reply):
        before.update([("text", "assistant", reply.text, ()), *(("call", call.id) for call in reply.calls)])
    items = []
    for item in request.items:
        before[_identity(item)] -= 1
        if before[_identity(item)] < 0:
            items.append(item)
    offered = {tool.name: (tool.description, tool.schema) for tool in previous.request.tools}
    tools = [tool for tool in request.tools if offered.pop(tool.name, None) != (tool.description, tool.schema)]
    return Step(turn, items, tools, dropped, list(offered))


def _identity(item: Item) -> Hashable:
    return (
        ("call", item.call_id)
        if item.kind == "call" and item.call_id
        else (item.kind, item.role, item.text, item.images)
    )


def _inline(image: Image) -> bool:
    return image.media_type in _PICTURES and bool(_BASE64.fullmatch(image.data))
