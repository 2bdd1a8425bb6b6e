"""Lesson 6's stand-ins. Both read the logs that the task names, and answer with the largest count in them."""

import re

from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.lessons._base import given_text
from bethemodel.lessons.the_bill.world import counts_in


def read_one_by_one(turn: Turn) -> None:
    """Read one log in each reply."""
    _read_or_answer(turn, _unread_logs(turn)[:1])


def read_all_at_once(turn: Turn) -> None:
    """Read all of the logs in one reply."""
    _read_or_answer(turn, _unread_logs(turn))


def _unread_logs(turn: Turn) -> list[str]:
    """Return the logs that are left. They are read in order, and each gives one count."""
    text = given_text(turn)
    logs = sorted(set(re.findall(r"[a-z]\.log", text)))
    return logs[len(counts_in(text)) :]


def _read_or_answer(turn: Turn, logs: list[str]) -> None:
    if logs:
        turn.reply(calls=[ToolCall("read_file", {"path": log}) for log in logs])
    else:
        turn.reply(str(max(counts_in(given_text(turn)))))
