"""Lesson 13's stand-ins, on watching long jobs. Like a model, each is given the request and nothing else."""

import re
from collections.abc import Mapping

from bethemodel.agent.results import ERROR
from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._base import user_messages
from bethemodel.lessons._shared.results_by_tool import results_of
from bethemodel.lessons.watchdog.job_kinds import STALL_LIMIT_MINUTES, Action
from bethemodel.lessons.watchdog.night import exit_marker


def check_jobs(turn: Turn) -> None:
    """Look at the newest rows, and then act on each job that needs it."""
    results = results_of(turn, "newest_rows")
    if not results:
        turn.reply(calls=[ToolCall("newest_rows")])
        return
    actions = {job: _choose_action(evidence) for job, evidence in _text_by_job(results[-1]).items()}
    turn.reply(calls=[act_call(actions)])


def restart_stalled_jobs(turn: Turn) -> None:
    """Restart each job for which the watcher's message has the watchdog's verdict `stalled`."""
    verdicts = _text_by_job(user_messages(turn)[-1])
    stalled = [job for job, verdict in verdicts.items() if verdict.startswith("stalled")]
    if stalled:
        turn.reply(calls=[ToolCall("act", {"restart": " ".join(stalled)})])
    else:
        turn.reply(_("Nothing to do."))


def is_needless_waking(turn: Turn) -> bool:
    """Say whether every line of the watcher's message is the verdict on a job that needs nobody."""
    lines = "\n".join(user_messages(turn)).splitlines()
    return bool(lines) and all(re.fullmatch(r"\w+: (working|finished)", line) for line in lines)


def act_call(action_by_job: Mapping[str, Action]) -> ToolCall:
    """Make the call of `act` that takes these actions."""
    arguments = {}
    for field in ("restart", "escalate"):
        arguments[field] = " ".join(job for job, action in action_by_job.items() if action == field)
    return ToolCall("act", arguments)


def _choose_action(evidence: str) -> Action:
    """Decide about one job from its line of the result of `newest_rows`.

    It reads only the fixed markers and the number of minutes, since the words round them are translated.
    """
    if evidence.startswith(exit_marker(0)):
        return "leave"
    if evidence.startswith(exit_marker(1)):
        return "restart"
    if ERROR in evidence:
        return "escalate"
    minutes = re.search(r"[0-9]+", evidence)
    is_stale = minutes is not None and int(minutes.group()) > STALL_LIMIT_MINUTES
    return "restart" if is_stale else "leave"


def _text_by_job(text: str) -> dict[str, str]:
    """Read lines of the form `job: text`."""
    return dict(re.findall(r"(\w+): (.+)", text))
