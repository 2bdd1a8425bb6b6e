"""Lesson 12: a worker knows only its brief, a parent only the replies, and both sides are billed."""

from collections.abc import Callable
from typing import ClassVar

from bethemodel.agent import Tool, Workspace
from bethemodel.api import Desk
from bethemodel.lessons._old_feedback import Verdict, not_tried
from bethemodel.lessons._old_lesson import BaseLesson, Exercise, Play
from bethemodel.lessons.subagents import checks, stand_ins
from bethemodel.lessons.subagents.costs import Costs, break_even, judge, scaled
from bethemodel.lessons.subagents.picture import break_even_curve
from bethemodel.lessons.subagents.world import World, propose
from bethemodel.render.picture import Picture

_OVERHEAD = 10_000  # an example of a full-sized agent's instructions and tool definitions


def _played(name: str, check: Callable[[World, Play, set[int]], Verdict], hints: list[str]) -> Exercise:
    def prepare(lesson: "Lesson") -> None:
        if name == "why":  # it carries on the conversation of `split`, so it needs the same files
            lesson._world = lesson._worlds.get("split", lesson._world)
        else:
            lesson._world = World(lesson._random, lesson._world)
        lesson._worlds[name] = lesson._world
        lesson._drawn |= lesson._world.numbers

    return Exercise(
        lambda lesson, play: check(lesson._worlds[name], play, lesson._drawn), hints, stand_ins.answer, prepare
    )


def _judge_break_even(lesson: "Lesson", turns: object = None) -> Verdict:
    costs = lesson.costs()
    return costs if isinstance(costs, Verdict) else judge(costs, turns)


class Lesson(BaseLesson):
    """`workspace`, `tools`, `task` and `question` belong to the latest play."""

    NAME = "12_subagents"
    BELIEF = "Workers share context, and delegating is always cheaper."
    EXERCISES: ClassVar = {
        "split": _played(
            "split",
            checks.split,
            [
                "As a worker, look at all of your request. Does it say which boat, and which file?",
                "Call `delegate` with a task for `spec` and one for `code`. Name the boat and the file in each brief.",
                "As a worker, call `read_file`. Then reply with the boat's `file:line` and its limit.",
                "As the parent again, call `propose` with the code worker's line and the spec worker's limit.",
            ],
        ),
        "why": _played(
            "why",
            checks.why,
            [
                "Open Earlier messages. Is the cause there, or did you see it in another seat?",
                "Send a new `code` worker, or call `read_file` yourself. Then tell the user what the comment says.",
            ],
        ),
        "alone": _played(
            "alone",
            checks.alone,
            [
                "Call `read_file` for both files in one reply.",
                "Call `propose` with the code's line and the spec's limit.",
            ],
        ),
        "break_even": Exercise(
            _judge_break_even,
            [
                "The team starts behind, by its parent and its workers together, less the lone agent.",
                "Each later turn sends the context again, so it saves `cost.alone.context - cost.team.context`.",
                "Divide the first figure by the second.",
            ],
        ),
    }

    def __init__(self, desk: Desk, seed: int | str | None = None) -> None:
        super().__init__(desk, seed)
        self._world = World(self._random)
        self._worlds: dict[str, World] = {}
        self._drawn: set[int] = set()
        self._reading = self._random.randrange(3_000, 6_001, 500)

    @property
    def workspace(self) -> Workspace:
        return self._world.workspace

    @property
    def tools(self) -> list[Tool]:
        return [Tool(self._world.read_file), Tool(propose, final=True)]

    @property
    def task(self) -> str:
        return self._world.task

    @property
    def question(self) -> str:
        return self._world.question

    def costs(self) -> Costs | Verdict:
        """The learner's two runs, scaled up to longer files and a full-sized agent."""
        runs = self._runs()
        return runs if isinstance(runs, Verdict) else scaled(*runs, self._reading, _OVERHEAD)

    def picture(self) -> Picture | Verdict:
        """Both runs as they were, and the break-even curve that follows from them."""
        runs = self._runs()
        if isinstance(runs, Verdict):
            return runs
        real = scaled(*runs)
        curves: dict[str, Callable[[int], float]] = {
            "Your small agent": lambda reading: break_even(scaled(*runs, reading)),
            f"With {_OVERHEAD:,} more per request": lambda reading: break_even(scaled(*runs, reading, _OVERHEAD)),
        }
        return break_even_curve(real.alone.parent, real.team.parent, real.team.workers, curves)

    def _runs(self) -> tuple[Play, Play] | Verdict:
        """Costs can be compared only if both runs did the job."""
        for name, team in (("split", True), ("alone", False)):
            if name not in self._worlds or not checks.did_the_job(self._worlds[name], self._plays[name], team):
                return not_tried(f"This is worked out from your own turns, so pass `{name}` first.")
        return self._plays["alone"], self._plays["split"]
