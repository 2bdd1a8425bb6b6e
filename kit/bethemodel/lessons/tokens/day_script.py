"""The script that plays the model for the day of jobs. It uses what a request holds, and fetches what is missing."""

import re
from collections.abc import Sequence

from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._base import tool_results, user_messages
from bethemodel.lessons.tokens.day import find_line


def do_the_job(turn: Turn) -> None:
    """Answer one request of the day."""
    called = [item.name for item in turn.request.items if item.kind == "call"]
    offered = [tool.name for tool in turn.request.tools]
    move = next_move([*user_messages(turn), *tool_results(turn)], called, offered)
    if isinstance(move, ToolCall):
        turn.reply(calls=[move])
    else:
        turn.reply(move)


def next_move(given: Sequence[str], called: Sequence[str], offered: Sequence[str]) -> ToolCall | str:
    """Return a call or an answer. `given` is the task and then each result, and the others are names of tools."""
    task = given[0].splitlines()[0]
    file = re.findall(r"[a-z_]+\.txt", task)[0]
    key, *new_value = re.findall(r"`([^`]+)`", task)
    line = find_line("\n".join(given), key)
    if line is None and "read_file" in offered and not called:
        return ToolCall("read_file", {"path": file})
    if line is not None and not new_value:
        return line
    if "edit_file" in called:
        return _("Done.")
    if line is not None and "edit_file" in offered:
        return ToolCall("edit_file", {"path": file, "old": line, "new": f"{key}: {new_value[0]}"})
    return _("I cannot do that with what I was sent.")
