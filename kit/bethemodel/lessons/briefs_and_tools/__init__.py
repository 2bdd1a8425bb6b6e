"""Lesson 9: many of a model's mistakes were made by whoever wrote the request."""

import contextlib
import itertools
from collections.abc import Callable, Iterator, Mapping
from typing import ClassVar

from bethemodel.agent import Agent, ScriptedUser
from bethemodel.api import Desk
from bethemodel.lessons._old_feedback import Verdict, not_tried
from bethemodel.lessons._old_lesson import BaseLesson, Exercise, Play
from bethemodel.lessons.briefs_and_tools import checks, stand_ins
from bethemodel.lessons.briefs_and_tools.picture import cost_to_completion
from bethemodel.lessons.briefs_and_tools.world import OLD_DESCRIPTIONS, READERS, Job
from bethemodel.render.picture import Picture

_MAX_STEPS = 8
_MAX_COMPLAINTS = 2


class _NotReady(ValueError):
    """What the learner wrote cannot be sent."""


def _exercise(name: str, judge: Callable[[Job, Play], Verdict], *hints: str) -> Exercise:
    def prepare(lesson: "Lesson") -> None:
        last = lesson._job if lesson._jobs else None
        lesson._job = lesson._jobs[name] = Job(lesson._random, last, settled=name != "unknown")

    return Exercise(lambda lesson, play: judge(lesson._jobs[name], play), hints, stand_ins.work, prepare)


class Lesson(BaseLesson):
    """Each play has a new job: other routes, other fares, and the readers' names dealt afresh."""

    NAME = "09_briefs_and_tools"
    BELIEF = "Mistakes mean a weak model."
    EXERCISES: ClassVar = {
        "vague": _exercise(
            "vague",
            checks.vague,
            "The files are named under Instructions. Start by reading the notice.",
            "`set_fare` changes one fare. When you think that the job is done, reply in words with no call.",
            "If your colleague sends the work back, do what they say. You can also call `ask_user`.",
        ),
        "rewritten": _exercise(
            "rewritten",
            checks.rewritten,
            "What did your colleague have to tell you last time? Put that in the brief, with `{route}` and `{notice}`.",
            "A description should say what comes back and when to use it. On the desk, open Tools to read yours.",
            "Three turns are enough: read the notice from the disk, set one fare, and reply in words.",
        ),
        "unknown": _exercise(
            "unknown",
            checks.unknown,
            "Read the notice from the disk, and then read the Unknown line of your own brief.",
            "There is no right fare to set. Change nothing, and tell your colleague what is missing.",
        ),
    }

    def __init__(self, desk: Desk, seed: int | str | None = None) -> None:
        super().__init__(desk, seed)
        self._job = Job(self._random)
        self._jobs: dict[str, Job] = {}

    @contextlib.contextmanager
    def play(self, name: str) -> Iterator[None]:
        with super().play(name):
            try:
                yield
            except _NotReady as reason:
                print("Not tried.", reason)

    def agent(self, descriptions: Mapping[str, str] | None = None) -> Agent:
        """The kit's agent, on this play's job. A reader that `descriptions` leaves out is not offered."""
        job = self._job
        if descriptions is None:
            descriptions = {kind: OLD_DESCRIPTIONS[name] for kind, name in job.names.items()}
        if not isinstance(descriptions, Mapping) or not all(
            kind in READERS and isinstance(text, str) for kind, text in descriptions.items()
        ):
            raise _NotReady('`descriptions` is a dict of texts, under the keys "website", "disk" and "size".')
        return Agent(
            self._desk.client(),
            job.workspace,
            tools=[*job.tools(descriptions), "ask_user"],
            instructions=f"You look after a ferry company's fares. The files are fares.txt and {job.notice}.",
            user=ScriptedUser([job.answer()] * _MAX_STEPS),
            max_steps=_MAX_STEPS,
        )

    def fill(self, brief: str) -> str:
        """The brief, with this play's `{route}` and `{notice}`. Other braces are left alone."""
        if not isinstance(brief, str) or all(word.endswith(":") for word in brief.split()):
            raise _NotReady("Write a few words after each heading of the brief, run its cell, and then this one again.")
        return brief.strip().replace("{route}", self._job.route).replace("{notice}", self._job.notice)

    def complaints(self) -> Iterator[str]:
        """The colleague looks at fares.txt each time, until they are content or give up."""
        return itertools.islice(iter(self._job.complaint, ""), _MAX_COMPLAINTS)

    def picture(self) -> Picture | Verdict:
        """The tokens of every turn, before and after the rewrite."""
        rows = [
            (label, checks.steps(self._jobs[name], play), not self._jobs[name].complaint())
            for name, label in (("vague", "Vague"), ("rewritten", "Rewritten"))
            if (play := self._plays.get(name)) and play.answered
        ]
        return cost_to_completion(rows) if rows else not_tried("The picture is drawn from your turns, so play first.")
