"""A willing worker who does what the request seems to ask. One policy plays all three exercises."""

import re

from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.lessons._base.request_text import user_messages
from bethemodel.lessons.briefs_and_tools.world import OLD_DESCRIPTIONS, UNSETTLED


def _readers(turn: Turn) -> list[str]:
    """The likeliest first. A script cannot understand a description, so it looks for a few words."""
    order = user_messages(turn)[-1]

    def promise(name: str) -> int:
        tool = turn.request.tool(name)
        words = re.findall(r"\w+", tool.description.lower() if tool else "")
        good = sum(word in ("disk", "now", "current", "latest", "today") for word in words)
        bad = sum(word in ("website", "old", "stale", "week", "size", "lines") for word in words)
        return 100 * (f"Use {name}." in order) + good - bad

    return sorted(filter(turn.request.tool, OLD_DESCRIPTIONS), key=promise, reverse=True)


def work(turn: Turn) -> None:
    items, order = turn.request.items, user_messages(turn)[-1]
    recent = items[max(index for index, item in enumerate(items) if item.role == "user" and item.kind == "text") :]
    called = [item.name for item in recent if item.kind == "call"]
    seen = "\n".join(item.text for item in recent if item.kind == "result")
    listed = dict(re.findall(rf"(?m)^(\w+): (\d+\.\d\d|{UNSETTLED})$", seen))
    if "set_fare" in called:
        turn.reply(" ".join(line for line in seen.splitlines() if "is now" in line))
    elif not listed:
        notice = re.findall(r"notice\d+\.txt", turn.text())[0]
        reads = [ToolCall(name, {"path": notice}) for name in _readers(turn) if name not in called][:1]
        turn.reply("" if reads else "I could not read the notice.", calls=reads)
    else:
        fares = {route: fare for route, fare in listed.items() if route in order} or listed
        fares |= dict(re.findall(r"Put (\w+) back to (\d+\.\d\d)", order))
        if UNSETTLED in fares.values():
            turn.reply(f"I changed nothing: the notice says '{UNSETTLED}'.")
        else:
            turn.reply(calls=[ToolCall("set_fare", {"route": route, "fare": fare}) for route, fare in fares.items()])
