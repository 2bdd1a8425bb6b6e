"""Lesson 3's stand-ins, on the agent loop. Like a model, each is given the request and nothing else."""

import json
import re

from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._base import tool_results, user_messages
from bethemodel.lessons._shared.harbour import gates_in
from bethemodel.lessons.agent_loop.text_results import answers_from_user, fares_in


def fix_the_test(turn: Turn) -> None:
    """Run the test, ask for the fare, save it, run the test again, and finish. Each step is JSON in the text."""

    def send_step(thought: str, tool: str, **parameters: str) -> None:
        turn.reply(json.dumps({"thought": thought, "tool": tool, "parameters": parameters}, ensure_ascii=False))

    earlier_replies = [item for item in turn.request.items if item.role == "assistant"]
    match len(earlier_replies):
        case 0:
            send_step(_("See why it fails."), "run_shell", command="python test.py")
        case 1:
            send_step(_("Only the user knows."), "ask_user", question=_("What is the new fare?"))
        case 2:
            fare = min(fares_in(answers_from_user(turn)), default="")
            send_step(_("Save it."), "write_file", path="fare.txt", content=fare)
        case 3:
            send_step(_("Check it."), "run_shell", command="python test.py")
        case _:
            send_step(_("It passes."), "finish", answer=_("The fare is set and the test passes."))


def find_the_gate(turn: Turn) -> None:
    """Read the timetable, then the file that it names for the user's boat, and give the gate."""
    match tool_results(turn):
        case []:
            turn.reply(calls=[ToolCall("read_file", {"path": "timetable.txt"})])
        case [timetable]:
            path = _file_for_boat(" ".join(user_messages(turn)), timetable)
            turn.reply(calls=[ToolCall("read_file", {"path": path})])
        case [*_earlier, page]:
            turn.reply(_("Gate {gate}.").format(gate=" ".join(gates_in(page))))


def _file_for_boat(question: str, timetable: str) -> str:
    """Return the file on the timetable's line for the time in the question, or "" if there is none."""
    times = re.findall(r"[0-9]{2}:[0-9]{2}", question)
    for line in timetable.splitlines():
        file_name = re.search(r"[a-z]+\.txt", line)
        if file_name and any(time in line for time in times):
            return file_name.group()
    return ""
