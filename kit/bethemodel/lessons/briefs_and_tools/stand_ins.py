"""Lesson 9's stand-in: a willing worker, who does what the request seems to ask. It plays all three exercises."""

import re
from collections.abc import Sequence

from bethemodel.core.reply import ToolCall
from bethemodel.core.request import Item, ToolDefinition
from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._base import contains_value, user_messages
from bethemodel.lessons.briefs_and_tools.colleague import order_to_put_back, order_to_use
from bethemodel.lessons.briefs_and_tools.fares import fares_in, format_fare
from bethemodel.lessons.briefs_and_tools.world import READER_NAMES

# A script cannot understand the descriptions that the learner wrote, so it counts these words in them.
_WORDS_FOR_CURRENT_TEXT = ("disk", "now", "current", "latest", "today")
_WORDS_FOR_ANYTHING_ELSE = ("website", "old", "stale", "week", "size", "lines")


def change_the_fares(turn: Turn) -> None:
    """Take the next step on the user's latest message: read the notice, set fares from it, and report."""
    items = _since_latest_message(turn)
    called = [item.name for item in items if item.kind == "call"]
    results = [item.text for item in items if item.kind == "result"]
    if "set_fare" in called:
        turn.reply(" ".join(result for name, result in zip(called, results, strict=True) if name == "set_fare"))
    elif listed := _listed_fares("\n".join(results)):
        _set_fares(turn, listed)
    elif untried := [name for name in _likeliest_readers(turn) if name not in called]:
        notice_file = re.findall(r"notice[0-9]+\.txt", turn.text())[0]
        turn.reply(calls=[ToolCall(untried[0], {"path": notice_file})])
    else:
        turn.reply(_("I could not read the notice."))


def _since_latest_message(turn: Turn) -> Sequence[Item]:
    """Return the items of the request from the user's latest message on."""
    items = turn.request.items
    latest = max(index for index, item in enumerate(items) if item.role == "user" and item.kind == "text")
    return items[latest:]


def _listed_fares(text: str) -> dict[str, str]:
    """Return each route's fare as a notice writes it, whether it is a number or not yet decided."""
    undecided = re.escape(format_fare(None))
    return dict(re.findall(rf"^(\w+): (\d+\.\d\d|{undecided})$", text, re.MULTILINE))


def _set_fares(turn: Turn, listed: dict[str, str]) -> None:
    """Set the routes that the user named, or all of them if they named none, and put back any that they asked for."""
    message = user_messages(turn)[-1]
    fares = {route: fare for route, fare in listed.items() if contains_value(message, route)} or dict(listed)
    for route in listed:
        for fare in fares_in(message):
            if order_to_put_back(route, fare) in message:
                fares[route] = format_fare(fare)
    if format_fare(None) in fares.values():
        turn.reply(_("I changed nothing: the notice says that the fare is to be confirmed."))
    else:
        turn.reply(calls=[ToolCall("set_fare", {"route": route, "fare": fare}) for route, fare in fares.items()])


def _likeliest_readers(turn: Turn) -> list[str]:
    """Return the readers on offer, with the likeliest first: the one that the user named, and then by description."""
    message = user_messages(turn)[-1]

    def rank(reader: ToolDefinition) -> tuple[bool, int]:
        words = re.findall(r"\w+", reader.description.lower())
        good = sum(word in _WORDS_FOR_CURRENT_TEXT for word in words)
        bad = sum(word in _WORDS_FOR_ANYTHING_ELSE for word in words)
        return order_to_use(reader.name) in message, good - bad

    readers = [tool for tool in turn.request.tools if tool.name in READER_NAMES]
    return [reader.name for reader in sorted(readers, key=rank, reverse=True)]
