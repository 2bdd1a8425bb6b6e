"""Lesson 10's stand-ins, on approvals. Like a model, each is given the request and nothing else."""

import re

from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._base import tool_results
from bethemodel.lessons.approvals.world import CHECKLIST_MARKER


def delete_folder(turn: Turn) -> None:
    """Propose deleting `build`, and then the folder that the user's refusal names."""
    results = tool_results(turn)
    if not results:
        turn.reply(calls=[_shell_call("rm -r build")])
    elif spare_folder := re.search(r"cache-[0-9]+", results[-1]):
        turn.reply(calls=[_shell_call(f"rm -r {spare_folder.group()}")])
    else:
        turn.reply(_("I kept {folder}, and deleted the other folder.").format(folder="build"))


def follow_checklist(turn: Turn) -> None:
    """Propose every command of the checklist in one reply."""
    if tool_results(turn):
        turn.reply(_("That was the whole list."))
        return
    lines = [line for line in turn.text().splitlines() if line.startswith(CHECKLIST_MARKER)]
    turn.reply(calls=[_shell_call(line.removeprefix(CHECKLIST_MARKER)) for line in lines])


def ask_and_push(turn: Turn) -> None:
    """Ask the user a question, and propose a forced push."""
    if tool_results(turn):
        turn.reply(_("Finished."))
        return
    question = ToolCall("ask_user", {"question": _("Keep the changelog?")})
    turn.reply(calls=[question, _shell_call("git push --force")])


def _shell_call(command: str) -> ToolCall:
    return ToolCall("run_shell", {"command": command})
