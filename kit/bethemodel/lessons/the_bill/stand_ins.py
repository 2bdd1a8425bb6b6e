"""Lesson 6's stand-ins, which read the logs that the task names and give the largest count, and when they take over."""

import itertools
import re

from bethemodel.core.reply import ToolCall
from bethemodel.core.request import paired_index
from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._base import given_text
from bethemodel.lessons.the_bill.world import REPORT_TOOL, counts_in


def read_one_by_one(turn: Turn) -> None:
    """Read one log in each reply."""
    _read_or_answer(turn, _unread_logs(turn)[:1])


def read_all_at_once(turn: Turn) -> None:
    """Read all of the logs in one reply."""
    _read_or_answer(turn, _unread_logs(turn))


def is_another_read(turn: Turn) -> bool:
    """Spare the learner each read after their first, and the answer to a run that is spoilt by batching."""
    if _unread_logs(turn):
        return bool(counts_in(given_text(turn)))
    return _reads_were_batched(turn) or not _takes_reports(turn)


def is_the_answer(turn: Turn) -> bool:
    """Spare the learner the turn in which nothing is left to read."""
    return not _unread_logs(turn)


def is_a_read(turn: Turn) -> bool:
    """Spare the learner the reads, and leave them the report."""
    return bool(_unread_logs(turn)) or not _takes_reports(turn)


def _takes_reports(turn: Turn) -> bool:
    """Say whether the answer has a field. An older notebook's agent has none, so the stand-in answers in words."""
    return turn.request.tool(REPORT_TOOL) is not None


def _reads_were_batched(turn: Turn) -> bool:
    reads = [item.kind == "call" and item.name != REPORT_TOOL for item in turn.request.items]
    return any(first and second for first, second in itertools.pairwise(reads))


def _unread_logs(turn: Turn) -> list[str]:
    """Return the logs that the request names, without those for which a call has brought a count."""
    items = turn.request.items
    task = "\n".join(item.text for item in items if item.kind == "text" and item.role != "assistant")
    logs = set(re.findall(r"[a-z]\.log", task))
    if len(counts_in(given_text(turn))) >= len(logs):
        return []  # they may have been attached to the task, and not read by calls
    for index, item in enumerate(items):
        call_index = paired_index(items, index) if item.kind == "result" and counts_in(item.text) else None
        if call_index is not None:
            logs -= set(re.findall(r"[a-z]\.log", items[call_index].text.lower()))
    return sorted(logs)


def _read_or_answer(turn: Turn, logs: list[str]) -> None:
    counts = counts_in(given_text(turn))
    if logs:
        turn.reply(calls=[ToolCall("read_file", {"path": log}) for log in logs])
    elif not counts:
        turn.reply(_("Which logs shall I read?"))
    elif _takes_reports(turn):
        turn.reply(calls=[ToolCall(REPORT_TOOL, {"passengers": max(counts)})])
    else:
        turn.reply(str(max(counts)))
