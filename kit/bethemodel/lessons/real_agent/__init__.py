"""Lesson 8: a real agent is the same loop, with more words around it."""

from typing import Any, ClassVar

from bethemodel.agent import Tool, Workspace
from bethemodel.api import Desk
from bethemodel.connect import practice
from bethemodel.core.turn import Turn, internal
from bethemodel.lessons._old_feedback import Verdict, not_tried, not_yet, passed
from bethemodel.lessons._old_lesson import BaseLesson, Exercise, Play
from bethemodel.lessons.real_agent import checks, full_size, stand_ins

__all__ = ["Lesson"]

_MOST_TOOLS = 3
_AGAIN = "Run the play cell again, which draws a new bug."


def _prepare_fix(lesson: "Lesson") -> None:
    lesson._turns_before = len(lesson._desk.inbox.turns())
    lesson._new_project("fix")


def _judge_fix(lesson: "Lesson", play: Play) -> Verdict:
    first = play.turns[0]
    if first.request.agent:
        fault = _unfixed_in_terminal(lesson, play)
    else:
        fault = checks.unfixed(lesson._projects["fix"][1], play, _AGAIN)
    if fault:
        return fault
    guess = lesson.guess
    guessed = f" You guessed {guess:,.0f}." if isinstance(guess, int | float) else ""
    agent = first.request.agent or "The kit's agent"
    return passed(
        f"{agent} ran your calls and sent back the results, and the tests pass. Its first request was about "
        f"{first.tokens.total:,} tokens, with {len(first.request.tools)} tools.{guessed}"
    )


def _unfixed_in_terminal(lesson: "Lesson", play: Play) -> Verdict | None:
    reconnect = "Start the agent with `bethemodel connect`, without `--project`, so that it gets a new one."
    try:
        project = practice.latest()
    except ValueError as error:
        return not_yet(str(error))
    if project is None:
        return not_yet(f"There is no practice project to check. {reconnect}")
    if fault := checks.unfixed(project, play, "Carry on at the desk, or ask the agent again in the terminal."):
        return fault
    slack = 2  # seconds: some disks round a file's time down
    if (project.folder / project.module).stat().st_mtime < internal(lesson._real_turns()[0]).arrived - slack:
        return not_yet(f"The practice project was fixed before this agent started. {reconnect}")
    return None


def _judge_lean(lesson: "Lesson", play: Play) -> Verdict:
    offered = max(len(turn.request.tools) for turn in play.turns)
    if not offered:
        return not_yet("The agent offered no tools, so you could only talk. Put some names in `keep`.")
    if offered > _MOST_TOOLS:
        return not_yet(f"The agent offered {offered} tools. Choose at most {_MOST_TOOLS}, and run the cell again.")
    if fault := checks.unfixed(lesson._projects["lean"][1], play, _AGAIN):
        return fault
    runs = {"Now": play.turns, "Before": lesson.turns("fix")}
    sizes = [
        f"{when}: about {sum(turn.tokens.total for turn in turns):,} input tokens in {len(turns)} turns."
        for when, turns in runs.items()
        if turns
    ]
    return passed("\n".join(["The same loop did the same kind of job.", *sizes]))


class Lesson(BaseLesson):
    """`workspace` holds the latest play's project. `instructions` and `tools` make the kit's agent full-sized."""

    NAME = "08_real_agent"
    BELIEF = "Real agents are different."
    EXERCISES: ClassVar = {
        "fix": Exercise(
            _judge_fix,
            [
                "You need not read it all. Under Newest is the task, and Call a tool finds a tool by name.",
                "Run the tests: `run_tests` in the kit's agent, or Run a command with `python -m unittest` in another.",
                "The failure names a function. Read the shop's file, replace that function's one line, and test again.",
            ],
            stand_ins.fix,
            _prepare_fix,
        ),
        "overhead": Exercise(
            lambda lesson, answer=None: checks.judge_overhead(lesson.turns("fix"), answer),
            [
                "One turn's overhead is `turn.tokens.instructions + turn.tokens.tools`.",
                "Every turn pays it: `sum(... for turn in turns)`.",
            ],
        ),
        "lean": Exercise(
            _judge_lean,
            [
                "Which tools did you really call last time? You must find the fault, see the code and change it.",
                'Try `["run_tests", "read_file", "edit_file"]`. The failing test in `test_x.py` is about `x.py`.',
            ],
            stand_ins.fix,
            lambda lesson: lesson._new_project("lean"),
        ),
    }

    def __init__(self, desk: Desk, seed: int | str | None = None) -> None:
        super().__init__(desk, seed)
        self.guess: object = None
        self._projects: dict[str, tuple[Workspace, practice.Project]] = {}  # a folder lasts as long as its Workspace
        self._turns_before = 0  # those that came before the kit's agent last tried the fix
        self._new_project("fix")

    @property
    def instructions(self) -> str:
        return full_size.instructions(self.workspace)

    @property
    def tools(self) -> list[Tool]:
        return full_size.tools(self.workspace, self.user(), self._records)

    def check(self, name: str, *answers: Any) -> Verdict:
        if name == "fix":
            turns = self.turns(name)
            if not turns:
                return not_tried('Ask a connected agent to fix the test, or run the cell with `lesson.play("fix")`.')
            if all(turn.state == "waiting" for turn in turns):
                return not_yet("The agent's first request is waiting for you at the desk.")
        return super().check(name, *answers)

    def turns(self, name: str) -> list[Turn]:
        """An agent in a terminal needs no play cell: if it spoke last, its latest conversation is the try at "fix"."""
        if name == "fix" and (real := self._real_turns()):
            self._plays[name] = Play(
                [turn for turn in real if internal(turn).conversation == internal(real[-1]).conversation]
            )
        return super().turns(name)

    def _real_turns(self) -> list[Turn]:
        """Side requests, for a title or a summary, are no part of the job."""
        since = [turn.public for turn in self._desk.inbox.turns()[self._turns_before :]]
        return [turn for turn in since if turn.request.agent and turn.request.purpose == "turn" and turn.request.tools]

    def _new_project(self, name: str) -> None:
        """The bug is in a function that neither exercise's last project broke. A shop has three."""
        seen = {project.right for _, project in self._projects.values()}
        while True:
            self.workspace = Workspace()
            project = practice.build(self.workspace.root, self._random.getrandbits(64))
            if project.right not in seen:
                break
        self._projects[name] = self.workspace, project
        self._records = self._random.sample(full_size.RECORDS, 8)
