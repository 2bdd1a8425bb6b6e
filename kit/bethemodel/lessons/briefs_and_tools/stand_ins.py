"""Lesson 9's stand-in: a willing worker, who does what the request seems to ask. It plays all three exercises."""

import re
from collections.abc import Sequence

from bethemodel.core.reply import ToolCall
from bethemodel.core.request import Item, ToolDefinition
from bethemodel.core.turn import Turn
from bethemodel.i18n import N_, _
from bethemodel.lessons._base import contains_value, split_at_value, user_messages
from bethemodel.lessons.briefs_and_tools.colleague import order_to_put_back, order_to_use
from bethemodel.lessons.briefs_and_tools.fares import fares_in, format_fare
from bethemodel.lessons.briefs_and_tools.world import READER_NAMES

# A script cannot understand the descriptions that the learner wrote, so it counts these keywords in them.

# Translators: This is not shown. List, with commas, the words that a learner might use to describe a tool that reads
# the file as it is today. Add or drop words freely. The English ones always count too.
_KEYWORDS_FOR_CURRENT_TEXT = N_("disk, now, current, latest, today")
# Translators: This is not shown. List, with commas, the words that a learner might use to describe a tool that reads
# an old copy on a website, or gives only a file's size. Add or drop words freely. The English ones always count too.
_KEYWORDS_FOR_ANYTHING_ELSE = N_("website, old, stale, week, size, lines")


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
        good = _count_keywords(reader.description, _KEYWORDS_FOR_CURRENT_TEXT)
        bad = _count_keywords(reader.description, _KEYWORDS_FOR_ANYTHING_ELSE)
        return order_to_use(reader.name) in message, good - bad

    readers = [tool for tool in turn.request.tools if tool.name in READER_NAMES]
    return [reader.name for reader in sorted(readers, key=rank, reverse=True)]


def _count_keywords(description: str, marked_keywords: str) -> int:
    """Count the uses of a list's keywords, in English and in the learner's language, since they may write in either."""
    both_lists = f"{marked_keywords},{_(marked_keywords)}"
    keywords = {keyword.strip() for keyword in re.split("[,、]", both_lists) if keyword.strip()}
    return sum(len(split_at_value(description, keyword)) - 1 for keyword in keywords)
