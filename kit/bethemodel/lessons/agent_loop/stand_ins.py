"""Lesson 3's stand-ins, on the agent loop. Like a model, each is given the request and nothing else."""

import json
import re

from bethemodel.agent.results import is_error, result_heading
from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._base import tool_results, user_messages
from bethemodel.lessons._shared.harbour import gates_in
from bethemodel.lessons.agent_loop.text_results import answers_from_user, fares_in, results_of
from bethemodel.lessons.agent_loop.world import TEST_PASSED


def set_the_fare(turn: Turn) -> None:
    """Run the test, set the fare that its report gives, run it again, and finish. Each step is JSON in the text."""
    step: dict[str, object]
    reports = results_of(turn, "run_tests")
    if is_time_to_test(turn) or not reports:
        step = {"tool": "run_tests"}
    elif TEST_PASSED in reports[-1]:
        step = {"tool": "finish"}
    else:
        step = {"tool": "set_fare", "parameters": {"pence": int(min(fares_in(reports[-1]), default=0))}}
    turn.reply(json.dumps(step))


def is_time_to_test(turn: Turn) -> bool:
    """Say whether nothing has been done yet, or a fare has just been set. The learner has run the test before."""
    _task, *results = user_messages(turn)
    if not results:
        return True
    heading = result_heading("set_fare")
    return results[-1].startswith(heading) and not is_error(results[-1].removeprefix(heading))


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
    results = tool_results(turn)
    if results and (gates := gates_in(results[-1])):
        turn.reply(_("Gate {gate}.").format(gate=" ".join(gates)))
    else:
        turn.reply(calls=[ToolCall("read_file", {"path": _file_for_boat(turn) or "timetable.txt"})])


def has_just_read_the_timetable(turn: Turn) -> bool:
    """Say whether the next step is only to read a second file, as the learner has read the first."""
    return bool(_file_for_boat(turn))


def _file_for_boat(turn: Turn) -> str:
    """Return the file that the newest result names for the time in the user's question, or "" if it names none."""
    times = re.findall(r"[0-9]{2}:[0-9]{2}", " ".join(user_messages(turn)))
    newest_result = "".join(tool_results(turn)[-1:])
    for line in newest_result.splitlines():
        file_name = re.search(r"[a-z]+\.txt", line)
        if file_name and any(time in line for time in times) and not is_error(newest_result):
            return file_name.group()
    return ""
