"""The scripts that play the model. Each is given one turn and nothing else."""

import re

from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.lessons._base.request_text import tool_results
from bethemodel.lessons.locks.world import EDITS


def _team(briefs: tuple[str, ...]) -> ToolCall:
    return ToolCall("run_team", dict(zip(("first", "second", "third"), briefs, strict=True)))


def by_role(turn: Turn) -> None:
    match tool_results(turn):
        case []:
            turn.reply(calls=[_team(EDITS)])
        case [_]:
            turn.reply(calls=[ToolCall("read_pages")])
        case [*_, pages]:
            turn.reply(calls=[ToolCall("report", {"edits": sum(pages.count(edit) for edit in EDITS)})])


def by_resource(turn: Turn) -> None:
    match tool_results(turn):
        case []:
            turn.reply(calls=[_team(EDITS)])
        case [_]:
            turn.reply(calls=[_team(re.findall(r"The pages (\w+), (\w+), (\w+) each", turn.text())[0])])
        case _:
            turn.reply("With a page each, nobody waits.")


def resume(turn: Turn) -> None:
    match tool_results(turn):
        case []:
            turn.reply(calls=[ToolCall("read_file", {"path": "NOTES.md"}), ToolCall("live_posts")])
        case [notes, live]:
            posts = re.findall(r"p\d+", notes.splitlines()[0])
            turn.reply(calls=[ToolCall("publish", {"post": post}) for post in posts if post not in live])
        case _:
            turn.reply("Every post is out.")
