"""Lesson 13's stand-ins, on watching long jobs. Like a model, each is given the request and nothing else."""

import re

from bethemodel.agent.results import is_error
from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._base import tool_results, user_messages
from bethemodel.lessons.watchdog.job_kinds import STALL_LIMIT_MINUTES, Action
from bethemodel.lessons.watchdog.night import exit_marker


def check_jobs(turn: Turn) -> None:
    """Look at the newest rows, then restart or escalate each job that needs it, then end."""
    results = tool_results(turn)
    if not results:
        turn.reply(calls=[ToolCall("newest_rows")])
        return
    if len(results) > 1:
        turn.reply(_("Two jobs are restarted, and one needs a person."))
        return
    page = _text_by_job(user_messages(turn)[0])
    calls = []
    for job, row_age in _text_by_job(results[0]).items():
        action = _choose_action(page[job], row_age)
        if action != "leave":
            calls.append(ToolCall(action, {"job": job}))
    turn.reply(calls=calls)


def restart_stalled_jobs(turn: Turn) -> None:
    """Restart each job for which the watcher's message has the watchdog's verdict `stalled`."""
    if tool_results(turn):
        turn.reply(_("All is well again."))
        return
    verdicts = _text_by_job(user_messages(turn)[-1])
    stalled = [job for job, verdict in verdicts.items() if verdict.startswith("stalled")]
    if stalled:
        turn.reply(calls=[ToolCall("restart", {"job": job}) for job in stalled])
    else:
        turn.reply(_("Nothing to do."))


def _choose_action(page_line: str, row_age: str) -> Action:
    """Decide about one job from its line of the page, and its line of the result of `newest_rows`.

    It reads only the fixed markers and the number of minutes, since the words round them are translated.
    """
    if page_line.startswith(exit_marker(0)):
        return "leave"
    if page_line.startswith(exit_marker(1)):
        return "restart"
    if is_error(row_age):
        return "escalate"
    minutes = re.search(r"[0-9]+", row_age)
    is_stale = minutes is not None and int(minutes.group()) > STALL_LIMIT_MINUTES
    return "restart" if is_stale else "leave"


def _text_by_job(text: str) -> dict[str, str]:
    """Read lines of the form `job: text`."""
    return dict(re.findall(r"(\w+): (.+)", text))
