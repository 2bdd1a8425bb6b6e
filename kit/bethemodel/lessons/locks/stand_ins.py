"""Lesson 15's stand-ins, on locks. Like a model, each is given the request and nothing else."""

import re
from collections.abc import Sequence

from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._base import contains_value, user_messages
from bethemodel.lessons._shared.results_by_tool import results_of
from bethemodel.lessons.locks.site import NOTES_FILE
from bethemodel.lessons.locks.team import EDIT_KINDS, ON_TIME, PAGE_NAMES, WORKERS
from bethemodel.lessons.locks.world import POST_COUNT


def split_by_role(turn: Turn) -> None:
    """Give each worker one kind of edit, then read the pages, then report how many edits they hold."""
    readings = results_of(turn, "read_pages")
    if not results_of(turn, "run_team"):
        turn.reply(calls=[_run_team_call(EDIT_KINDS)])
    elif not readings:
        turn.reply(calls=[ToolCall("read_pages")])
    else:
        edit_count = sum(readings[-1].count(kind) for kind in EDIT_KINDS)
        turn.reply(calls=[ToolCall("report", {"edits": edit_count})])


def split_by_page(turn: Turn) -> None:
    """Run the specialists once, to show their waits, and then give each worker a page of its own."""
    if has_met_deadline(turn):
        turn.reply(_("All nine edits were made in time."))
    elif not results_of(turn, "run_team"):
        turn.reply(calls=[_run_team_call(EDIT_KINDS)])
    else:
        task = user_messages(turn)[0]
        turn.reply(calls=[_run_team_call([page for page in PAGE_NAMES if contains_value(task, page)])])


def has_met_deadline(turn: Turn) -> bool:
    """Say whether the latest plan worked, so that only a closing reply is left."""
    runs = results_of(turn, "run_team")
    return bool(runs) and runs[-1].splitlines()[-1].startswith(ON_TIME)


def finish_publishing(turn: Turn) -> None:
    """Read the notes and ask the site, then publish each post that is in the notes and is not live."""
    if is_everything_published(turn):
        turn.reply(_("Every post is out."))
    elif _planned_posts(turn) and results_of(turn, "live_posts"):
        missing = _planned_posts(turn) - _published_posts(turn)
        turn.reply(calls=[ToolCall("publish", {"post": post}) for post in sorted(missing)])
    else:
        turn.reply(calls=[ToolCall("read_file", {"path": NOTES_FILE}), ToolCall("live_posts")])


def is_everything_published(turn: Turn) -> bool:
    """Say whether results show that every post is live, so that only a closing reply is left."""
    return len(_planned_posts(turn)) == POST_COUNT and _planned_posts(turn) <= _published_posts(turn)


def _planned_posts(turn: Turn) -> set[str]:
    return _posts_in(results_of(turn, "read_file"))


def _published_posts(turn: Turn) -> set[str]:
    return _posts_in([*results_of(turn, "live_posts"), *results_of(turn, "publish")])


def _posts_in(results: Sequence[str]) -> set[str]:
    return set(re.findall(r"p[0-9]+", "\n".join(results)))


def _run_team_call(shares: Sequence[str]) -> ToolCall:
    return ToolCall("run_team", dict(zip(WORKERS, shares, strict=True)))
