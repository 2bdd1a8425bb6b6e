"""Lesson 15's stand-ins, on locks. Like a model, each is given the request and nothing else."""

import re
from collections.abc import Sequence

from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._base import contains_value, tool_results, user_messages
from bethemodel.lessons.locks.site import NOTES_FILE
from bethemodel.lessons.locks.team import EDIT_KINDS, PAGE_NAMES, pages_named_in


def split_by_role(turn: Turn) -> None:
    """Give each worker one kind of edit, then read the pages, then report how many edits they hold."""
    match tool_results(turn):
        case []:
            turn.reply(calls=[_run_team_call(EDIT_KINDS)])
        case [_team_result]:
            turn.reply(calls=[ToolCall("read_pages")])
        case [*_earlier, pages]:
            edit_count = sum(pages.count(kind) for kind in EDIT_KINDS)
            turn.reply(calls=[ToolCall("report", {"edits": edit_count})])


def split_by_page(turn: Turn) -> None:
    """Run the specialists once, to show their waits, and then give each worker a page of its own."""
    match tool_results(turn):
        case []:
            turn.reply(calls=[_run_team_call(EDIT_KINDS)])
        case [_team_result]:
            task = user_messages(turn)[0]
            turn.reply(calls=[_run_team_call(pages_named_in(task, PAGE_NAMES))])
        case _:
            turn.reply(_("With a page each, nobody waits."))


def finish_publishing(turn: Turn) -> None:
    """Read the notes and ask the site, then publish each post that is in the notes and is not live."""
    match tool_results(turn):
        case []:
            turn.reply(calls=[ToolCall("read_file", {"path": NOTES_FILE}), ToolCall("live_posts")])
        case [notes, live_posts]:
            posts = dict.fromkeys(re.findall(r"p[0-9]+", notes))
            missing = [post for post in posts if not contains_value(live_posts, post)]
            turn.reply(calls=[ToolCall("publish", {"post": post}) for post in missing])
        case _:
            turn.reply(_("Every post is out."))


def _run_team_call(briefs: Sequence[str]) -> ToolCall:
    first, second, third = briefs
    return ToolCall("run_team", {"first": first, "second": second, "third": third})
