"""Lesson 3: what looks like autonomy is a loop in the agent."""

import contextlib
from collections.abc import Iterator
from typing import Any, ClassVar

from bethemodel.agent import Workspace
from bethemodel.api import Desk
from bethemodel.lessons._old_feedback import Verdict, not_tried
from bethemodel.lessons._old_lesson import BaseLesson, Exercise
from bethemodel.lessons._shared import harbour
from bethemodel.lessons.agent_loop import checks, trials
from bethemodel.lessons.agent_loop.guard import Guard
from bethemodel.lessons.agent_loop.picture import path_round_the_loop
from bethemodel.render.picture import Picture

_STEPS_BEHIND = 8


def _new_project(lesson: "Lesson") -> None:
    harbour.refill(lesson.workspace, {"test.py": checks.TEST, "fare.txt": "TODO\n"})


def _new_fare(lesson: "Lesson") -> None:
    _new_project(lesson)
    lesson.fare = lesson._random.choice([fare for fare in range(205, 995) if fare != lesson.fare])
    lesson._playing.user_says = ["y", str(lesson.fare), "y"]


def _new_timetable(lesson: "Lesson") -> None:
    boats = lesson._random.sample(["puffin", "tern", "skua", "gannet", "fulmar", "petrel"], 3)
    gates = [next(lesson._gates) for _ in boats]
    lines = [
        f"{hour}:00 {boat.title()}, gate in {boat}.txt" for hour, boat in zip(("09", "18", "21"), boats, strict=True)
    ]
    pages = {f"{boat}.txt": f"Gate {gate}" for boat, gate in zip(boats, gates, strict=True)}
    harbour.refill(lesson.workspace, {"timetable.txt": "\n".join(lines), **pages})
    lesson._gate, lesson._trouble, lesson._returned = gates[1], "", None


def _judge_loop(lesson: "Lesson", loop: Any = None) -> Verdict:
    verdict = trials.unfit(loop) or trials.examine(loop, lesson._desk, lesson._gates, lesson._random.randint(5, 7))
    lesson._proven = loop if verdict.status == "passed" else None
    return verdict


class Lesson(BaseLesson):
    """`workspace` holds a failing test, `tools` names the agent's tools, and `fare` is known only to the user."""

    NAME = "03_agent_loop"
    BELIEF = "Autonomy is inside the model."
    EXERCISES: ClassVar = {
        "once": Exercise(
            checks.judge_once,
            [
                "Open Instructions on the desk. It gives the shape of a reply, and each tool's parameters.",
                'Type `{"thought": "look", "tool": "run_shell", "parameters": {"command": "python test.py"}}`.',
            ],
            checks.fix,
            _new_project,
            user_says=["y"],
        ),
        "fix": Exercise(
            checks.judge_fix,
            [
                "Run `python test.py` and read the result. If the desk is empty, the cell is waiting for the user.",
                "The model cannot see the fare that the cell printed. Use `ask_user`, and answer in the cell.",
                "`write_file` takes `path` and `content`, both strings. Then run the test again, and `finish`.",
            ],
            checks.fix,
            _new_fare,
        ),
        "loop": Exercise(
            _judge_loop,
            [
                "Start with `for step in range(max_steps):`. In it, call `ask`, and append the reply to `messages`.",
                "If `reply.tool_calls` is empty, return `reply.content`. Otherwise: `for call in reply.tool_calls:`.",
                "Put the look-up, `json.loads` and the call inside one `try`. In `except Exception as error:`, make "
                "the error the result. Either way, append a `tool` message.",
                "The whole of it:\n\n"
                "for step in range(max_steps):\n"
                "    reply = ask(messages, tools)\n"
                "    messages.append(reply)\n"
                "    if not reply.tool_calls:\n"
                "        return reply.content\n"
                "    for call in reply.tool_calls:\n"
                "        try:\n"
                "            function = functions[call.function.name]\n"
                "            text = call.function.arguments\n"
                "            result = function(**json.loads(text))\n"
                "        except Exception as error:\n"
                '            result = f"Error: {error!r}"\n'
                "        messages.append(tool_message(call, result))",
            ],
        ),
        "behind": Exercise(
            checks.judge_behind,
            [
                "These are native calls again, so press Call a tool. Read timetable.txt.",
                "The timetable names another file. Read that, then give the gate in words, with no call.",
            ],
            checks.find_gate,
            _new_timetable,
        ),
    }

    def __init__(self, desk: Desk, seed: int | str | None = None) -> None:
        super().__init__(desk, seed)
        self._gates = harbour.draw_gates(self._random)
        self._gate = self._trouble = ""
        self._proven: Any = None
        self._returned: object = None
        self._left: tuple[dict[str, str], bool] = ({}, False)  # the files after "fix", and whether the test passed
        self.workspace = Workspace()
        self.tools = ["run_shell", "write_file", "ask_user", "finish"]
        self.fare = 0

    @contextlib.contextmanager
    def play(self, name: str) -> Iterator[None]:
        with super().play(name):
            yield
        if name == "fix":  # now, because the next play clears the folder
            self._left = (self.workspace.files(), checks.passes_test(self.workspace))

    def sit_behind(self, loop: Any) -> None:
        """Give the learner's loop a task and `read_file`. If it breaks or spins, say so in words."""
        if loop is None or loop is not self._proven:  # a loop with no way out would keep the learner at the desk
            print("Your loop has not passed its check yet. Get the cell above to pass, then run this one again.")
            return
        reader, guard = harbour.plain_reader(self.workspace), Guard(loop)
        task = "Which gate does the 18:00 boat leave from? See timetable.txt."
        guard.call(task, harbour.offer([reader]), {reader.name: reader.function}, _STEPS_BEHIND)
        self._returned, self._trouble = guard.value, trials.SPUN if guard.spun else guard.fault() if guard.error else ""
        print(self._trouble or f"Your loop returned {guard.value!r}")

    def picture(self) -> Picture | Verdict:
        """The learner's path round the loop while they fixed the test."""
        play = self._plays.get("fix")
        if not play or not play.answered:
            return not_tried('The picture is drawn from your own turns, so play "fix" first.')
        choices = [checks.call_in(reply.text, self.workspace).name or "(unreadable)" for _, reply in play.answered]
        return path_round_the_loop(choices, ended=choices[-1] == "finish")
