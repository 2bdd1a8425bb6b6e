"""Lesson 8: a real agent is the same loop, with more words around it."""

import random

from bethemodel.agent import Tool, Workspace
from bethemodel.i18n import N_
from bethemodel.lessons._base import BaseLesson, Play, assignable
from bethemodel.lessons.real_agent import exercises, full_size, world


class Lesson(BaseLesson[world.Session]):
    """`workspace` holds the latest play's project. `instructions` and `tools` make the kit's agent full-sized."""

    NAME = "08_real_agent"
    MISCONCEPTION = N_("Real agents are different.")
    EXERCISES = exercises.EXERCISES

    def make_setting(self, rng: random.Random) -> world.Session:
        return world.Session(self.desk.inbox)

    @property
    def guess(self) -> object:
        """The learner's guess at the size of the first request, which the verdict on "fix" repeats."""
        return self.setting.guess

    @guess.setter
    def guess(self, tokens: object) -> None:
        self.setting.guess = tokens

    @assignable(reset_by=["fix", "lean"])
    def workspace(self) -> Workspace:
        """The folder of the latest play's project."""
        return self._latest_job().workspace

    @property
    def instructions(self) -> str:
        """Instructions as long as a commercial agent's."""
        return full_size.instructions(self.workspace)

    @property
    def tools(self) -> list[Tool]:
        """As many tools as a commercial agent offers."""
        return full_size.tools(self.workspace, self.user(), self._latest_job().record_types)

    def _latest_job(self) -> world.NotebookJob:
        # Before any play, "lean" is the one that is set up, since setting up "fix" would discard a real agent's turns.
        return self.current_world(world.NotebookJob, "lean", "fix")

    def _play_to_judge(self, name: str) -> Play | None:
        """An agent in a terminal needs no play cell: if it spoke last, its conversation is the try at "fix"."""
        terminal_play = self.setting.terminal_play() if name == "fix" else None
        return terminal_play or super()._play_to_judge(name)
