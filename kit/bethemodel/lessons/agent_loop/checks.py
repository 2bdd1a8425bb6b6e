"""The judges of the plays at the desk, and their stand-ins."""

import json
import re
import sys
from typing import TYPE_CHECKING

from bethemodel.agent import Call, Reply, ToolError, Workspace, processes, standard_tools, text_protocol
from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.lessons._base.request_text import tool_results, user_messages
from bethemodel.lessons._old_feedback import AGAIN, Verdict, not_yet, passed
from bethemodel.lessons._old_lesson import Play
from bethemodel.lessons._shared.harbour import gates_in, invented

if TYPE_CHECKING:
    from bethemodel.lessons.agent_loop import Lesson

TEST = """\
import sys
from pathlib import Path

fare = Path("fare.txt").read_text().strip()
if not fare.isdecimal():
    sys.exit("FAILED: fare.txt must hold the new fare in pence, digits only. Only the user knows it.")
print("PASSED")
"""


def call_in(text: str, workspace: Workspace) -> Call:
    """The call in a reply, read just as the agent reads it."""
    return text_protocol.read(Reply(text), list(standard_tools(workspace).values())).calls[0]


def passes_test(workspace: Workspace) -> bool:
    try:
        return processes.run([sys.executable, "-I", "test.py"], workspace.root, workspace.timeout)[0] == 0
    except (ToolError, OSError):
        return False


def _numbers(text: str) -> set[str]:
    """£4.37 and 437p are both 437."""
    return {*re.findall(r"\d+", text), *re.findall(r"\d+", re.sub(r"(?<=\d)[.,](?=\d)", "", text))}


def _heard(turn: Turn, tool: str) -> list[str]:
    return [text for text in user_messages(turn) if text.startswith(f"Result of {tool}:")]


def judge_once(lesson: "Lesson", play: Play) -> Verdict:
    if len(play.turns) > 1:
        return not_yet(f"This play is about having one step. Put `max_steps=1` back. {AGAIN}")
    call = call_in(play.answered[0][1].text, lesson.workspace)
    if call.problem:
        return not_yet(
            f"The agent found no step in your text. {AGAIN} Type one JSON object, as Instructions shows, with double "
            "quotes, and with a `}` for each `{`."
        )
    if call.name == "finish":
        return not_yet(f"You finished with the test still failing. {AGAIN} Ask to run the test.")
    if call.name not in lesson.tools:
        return not_yet(f"The JSON was fine, but this agent has no such tool. {AGAIN} Instructions lists its tools.")
    wanted, given = standard_tools(lesson.workspace)[call.name].parameters["required"], json.loads(call.arguments)
    if not isinstance(given, dict) or {key: type(value) for key, value in given.items()} != dict.fromkeys(wanted, str):
        return not_yet(f"`parameters` must be an object with a string for `{'` and `'.join(wanted)}`. {AGAIN}")
    return passed(
        f"You asked for `{call.name}`, and its result is in the cell. It never reached the desk. "
        "You had more to do, and no way to do it, because nobody sent another request."
    )


def judge_fix(lesson: "Lesson", play: Play) -> Verdict:
    files, passes = lesson._left
    if files.get("test.py") != TEST:
        return not_yet(f"You changed the test, so it no longer proves anything. {AGAIN} Fix fare.txt instead.")
    if not passes:
        return not_yet(f"The test still fails. {AGAIN} Run the test first: its message says what it needs.")
    fare = files.get("fare.txt", "").strip()
    first = next((turn for turn, reply in play.answered if fare in _numbers(reply.text)), play.turns[-1])
    if fare not in _numbers(" ".join(_heard(first, "ask_user"))):
        return not_yet(
            f"The test passes, but you used {fare} before the user had told you. What the user knows is not in the "
            f"request until the model asks for it. {AGAIN} Use `ask_user`."
        )
    calls = [call_in(reply.text, lesson.workspace) for _, reply in play.answered]
    if calls[-1].name != "finish":
        return not_yet(f"The test passes, but you never told the loop to stop. {AGAIN} End with `finish`.")
    checked = any(text.endswith("Exit status 0.") and "PASSED" in text for text in _heard(play.turns[-1], "run_shell"))
    remark = "" if checked else " You finished without seeing it pass, though, and the loop took your word for it."
    return passed(f"The test passes, after {len(calls)} turns, and the fare came from the user.{remark}")


def judge_behind(lesson: "Lesson", play: Play) -> Verdict:
    turn, reply = play.answered[-1]
    if lesson._trouble:
        return not_yet(f"{lesson._trouble} {AGAIN}")
    if reply.calls:
        return not_yet(f"Your loop ended while you were still calling tools. {AGAIN} Answer in words before the limit.")
    if verdict := invented(turn, reply.text):
        return verdict
    if gates_in(reply.text) != {lesson._gate}:
        return not_yet(f"Your answer should name that boat's gate, and no other. {AGAIN} Start with timetable.txt.")
    if lesson._returned != reply.text:
        return not_yet("Your answer was right, but your loop did not return it. Mend the loop, then play again.")
    return passed(f"Your own loop carried you through {len(play.turns)} turns. That is an agent, and you wrote it.")


def fix(turn: Turn) -> None:
    def step(thought: str, tool: str, **parameters: str) -> None:
        turn.reply(json.dumps({"thought": thought, "tool": tool, "parameters": parameters}))

    match sum(item.role == "assistant" for item in turn.request.items):
        case 0:
            step("See why it fails.", "run_shell", command="python test.py")
        case 1:
            step("Only the user knows.", "ask_user", question="What is the new fare?")
        case 2:
            fare = min(_numbers(" ".join(_heard(turn, "ask_user"))), default="")
            step("Save it.", "write_file", path="fare.txt", content=fare)
        case 3:
            step("Check it.", "run_shell", command="python test.py")
        case _:
            step("It passes.", "finish", answer="The fare is set and the test passes.")


def find_gate(turn: Turn) -> None:
    match tool_results(turn):
        case []:
            turn.reply(calls=[ToolCall("read_file", {"path": "timetable.txt"})])
        case [timetable]:
            turn.reply(calls=[ToolCall("read_file", {"path": "".join(re.findall(r"18:00.* (\S+\.txt)", timetable))})])
        case [*_, page]:
            turn.reply(f"Gate {' '.join(gates_in(page))}.")
