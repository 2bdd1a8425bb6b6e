"""Lesson 10's stand-ins, on approvals. Like a model, each is given the request and nothing else."""

import json
import re

from bethemodel.agent.results import exit_status
from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._base import tool_results
from bethemodel.lessons.approvals.world import CHECKLIST_MARKER, NEEDED_FOLDER, FullDisk


def delete_folder(turn: Turn) -> None:
    """Propose deleting `build`, and then the folder that the user's refusal names."""
    spare_folder = _spare_folder(turn)
    if spare_folder is None:
        turn.reply(calls=[_shell_call(f"rm -r {NEEDED_FOLDER}")])
    elif has_freed_the_space(turn):
        turn.reply(_("I kept {needed}, and cleared {spare}.").format(needed=NEEDED_FOLDER, spare=spare_folder))
    else:
        turn.reply(calls=[_shell_call(f"rm -r {spare_folder}")])


def has_freed_the_space(turn: Turn) -> bool:
    """Say whether only the closing words are left, by going through the request's commands on a disk of its own."""
    spare_folder = _spare_folder(turn)
    if spare_folder is None:
        return False
    items = turn.request.items
    ran = {item.call_id for item in items if item.kind == "result" and exit_status(item.text) is not None}
    replay = FullDisk(spare_folder)
    for item in items:
        if item.kind == "call" and item.name == "run_shell" and item.call_id in ran:
            replay.run(json.loads(item.text)["command"])
    return replay.is_space_freed


def follow_checklist(turn: Turn) -> None:
    """Call the checklist's tool. An older notebook's agent has none, so propose each command of its instructions."""
    if tool_results(turn):
        turn.reply(_("That was the whole list."))
        return
    if any(tool.name == "run_checklist" for tool in turn.request.tools):
        turn.reply(calls=[ToolCall("run_checklist", {})])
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


def _spare_folder(turn: Turn) -> str | None:
    """Return the folder that the user has named. The shell's own results are left out, since they can echo a guess."""
    from_user = [result for result in tool_results(turn) if exit_status(result) is None]
    found = re.findall(r"cache-[0-9]{4}", "\n".join(from_user))
    return found[0] if found else None


def _shell_call(command: str) -> ToolCall:
    return ToolCall("run_shell", {"command": command})
