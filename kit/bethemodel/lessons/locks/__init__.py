"""Lesson 15: agents that share something must take turns, and any of them may die in the middle of its turn."""

from typing import ClassVar

from bethemodel.api import Desk
from bethemodel.lessons._old_feedback import Note, Verdict, not_tried, not_yet
from bethemodel.lessons._old_lesson import BaseLesson, Exercise
from bethemodel.lessons.locks import checks, stand_ins
from bethemodel.lessons.locks.crew import Run
from bethemodel.lessons.locks.picture import Panel, gantt
from bethemodel.lessons.locks.world import Site, Team
from bethemodel.render.picture import Picture

__all__ = ["Lesson"]


class Lesson(BaseLesson):
    NAME = "15_locks"
    BELIEF = "More agents are faster."
    EXERCISES: ClassVar = {
        "by_role": Exercise(
            checks.by_role,
            [
                "Call `run_team` with one word for each worker: spelling, links and dates.",
                "The workers say what they saved. `read_pages` says what is there. Count that, and call `report`.",
            ],
            stand_ins.by_role,
            lambda lesson: lesson._prepare("by_role"),
        ),
        "by_resource": Exercise(
            checks.by_resource,
            [
                "A worker waits when another has the page that it needs. Which split would never make one wait?",
                "A brief can be the name of a page. Give each worker its own.",
            ],
            stand_ins.by_resource,
            lambda lesson: lesson._prepare("by_resource"),
        ),
        "crash": Exercise(
            checks.crash,
            [
                'Remove every line about `busy`, and use `with locks.hold("publish"):` in its place.',
                "Both `site.has` and `site.upload` go inside the block. An answer from before the lock may be stale.",
            ],
        ),
        "resume": Exercise(
            checks.resume,
            [
                "Read NOTES.md. Two posts were started and never finished. Did they go out?",
                "Call `live_posts`. Publish each post that is on the notes' first line and not on the site.",
            ],
            stand_ins.resume,
            lambda lesson: lesson._prepare("resume"),
        ),
    }

    def __init__(self, desk: Desk, seed: int | str | None = None) -> None:
        super().__init__(desk, seed)
        self._teams: dict[str, Team] = {}
        self._next = ""  # the exercise that the next team belongs to
        self._crash: Run | None = None
        self._site: Site | None = None

    def team(self, *, locks: bool) -> Team:
        """Three pages to edit, and workers to lead. With `locks`, a worker holds a page's lock while it edits."""
        name, self._next = self._next, ""
        self._teams[name] = Team(self._random, locks)
        return self._teams[name]

    def race(self, worker: str, *, workers: int) -> Note | Verdict:
        """How long this many copies of `worker` take to publish the posts, when nobody is killed."""
        if problem := checks.unusable(worker):
            return problem
        if workers not in range(1, 9):
            return not_tried("Choose from 1 to 8 workers. Each is a real process.")
        site = Site(self._random)
        run = site._race(worker, int(workers), crash=False)
        if run.error or run.stuck:
            return not_yet(f"The workers did not finish. {run.error}".strip())
        if wrong := checks.miscounts(site):
            return not_yet(f"With a team of {workers}, {wrong}. Repair the worker before you time it.")
        return Note(f"A team of {workers}:", f"{run.steps} steps. Waits for a lock: {run.waits}.")

    def after_the_crash(self) -> Site:
        """Start two publishers, kill both, and return what they left."""
        self._site = Site(self._random)
        self._site._wreck(self._random)
        return self._site

    def picture(self, name: str) -> Picture | Verdict:
        """Who did what at each step of your latest try at "by_role", "by_resource" or "crash"."""
        self._exercise(name)
        panels = []
        if name == "crash" and (run := self._crash) and run.steps:
            panels = [Panel("Publishing", run.lanes, run.killed)]
        elif team := self._teams.get(name):
            panels = [
                Panel(f"{each.kept} of 9 edits kept", each.run.lanes, lost=each.lost) for each in team._attempts[-3:]
            ]
        return gantt(panels) if panels else not_tried("The picture is drawn from your own workers, so run some first.")

    def _prepare(self, name: str) -> None:
        self._next = name
        self._teams.pop(name, None)
        if name == "resume":
            self._site = None
