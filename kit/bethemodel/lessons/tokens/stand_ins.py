"""Lesson 5's stand-ins, on tokens. Like a model, each is given the request and nothing else."""

import itertools
import re

from bethemodel.agent.results import is_error
from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._base import contains_value, given_text, tool_results, user_messages
from bethemodel.lessons._shared.ferries import ISLANDS
from bethemodel.lessons.tokens.world import FARES_FILE, LINE_LABEL, TIMES_FILE, fare_task


def find_the_line(turn: Turn) -> None:
    """Give the line's number if the request shows it. Otherwise read the file with line numbers."""
    request = given_text(turn)
    question = user_messages(turn)[0].splitlines()[0]
    island = next(island for island in ISLANDS if contains_value(question, island))
    found = re.search(rf"\d+: \[{island}\]\n.*\n(?P<number>\d+): last", request)
    if found:
        turn.reply(f"{LINE_LABEL}: {found['number']}")
    else:
        turn.reply(calls=[ToolCall("read_file", {"path": TIMES_FILE, "line_numbers": True})])


def copy_the_fare(turn: Turn) -> None:
    """Edit the fare if the request has both fares and the tool. Otherwise read the file once, or give up."""
    request = given_text(turn)
    target, source = next(pair for pair in itertools.permutations(ISLANDS, 2) if fare_task(*pair) in request)
    old_fare = _car_fare(request, target)
    new_fare = _car_fare(request, source)
    if _has_edited(turn):
        turn.reply(_("Done."))
    elif old_fare and new_fare and turn.request.tool("edit_file"):
        turn.reply(calls=[ToolCall("edit_file", {"path": FARES_FILE, "old": old_fare, "new": new_fare})])
    elif turn.request.tool("read_file") and not tool_results(turn):
        turn.reply(calls=[ToolCall("read_file", {"path": FARES_FILE})])
    else:
        turn.reply(_("I cannot do that with what I was sent."))


def _car_fare(request: str, island: str) -> str | None:
    """Return the car fare in an island's section of the file of fares, if the request has that section."""
    found = re.search(rf"\[{island}\]\n(?:.+\n){{3}}car = (?P<fare>\d+)", request)
    return found["fare"] if found else None


def _has_edited(turn: Turn) -> bool:
    """Say whether the request holds a call of `edit_file` that worked."""
    items = turn.request.items
    edits = {item.call_id for item in items if item.kind == "call" and item.name == "edit_file"}
    return any(item.kind == "result" and item.call_id in edits and not is_error(item.text) for item in items)
