"""Lesson 8's worlds: a practice project with one bug, fixed through the kit's agent or through one in a terminal."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field

from bethemodel.agent import Workspace
from bethemodel.connect import practice
from bethemodel.core.inbox import Inbox
from bethemodel.core.turn import Turn
from bethemodel.lessons._base import Play, World
from bethemodel.lessons.real_agent.full_size import RECORD_TYPES

_RECORD_TYPES_PER_PLAY = 8


@dataclass
class Session:
    """The lesson's setting: the learner's guess, the latest bugs, and the inbox where a real agent's turns come."""

    inbox: Inbox
    guess: object = None  # at the size of the first request
    latest_projects: dict[str, practice.Project] = field(default_factory=dict)  # by exercise
    turns_before_last_fix: int = 0  # how many the desk had when the kit's agent last tried "fix"

    def terminal_play(self) -> Play | None:
        """Return a real agent's latest conversation as a try at "fix", unless the kit's agent has tried since.

        Its side requests, for a title or a summary, are no part of the job.
        """
        turns = [
            turn
            for turn in self.inbox.turns()[self.turns_before_last_fix :]
            if turn.request.agent and turn.request.purpose == "turn" and turn.request.tools
        ]
        if not turns:
            return None
        conversation = [turn.public for turn in turns if turn.conversation == turns[-1].conversation]
        return Play(TerminalJob(self, started=turns[0].arrived), conversation)

    def fix_turns(self, plays: Mapping[str, Play]) -> list[Turn]:
        """Return the turns of the latest try at "fix", whichever agent made it."""
        play = self.terminal_play() or plays.get("fix")
        return play.turns if play else []


@dataclass
class NotebookJob(World):
    """A project for the kit's agent. Its folder lasts as long as `workspace` does."""

    session: Session
    workspace: Workspace
    project: practice.Project
    record_types: list[str]  # those that the make-believe issue tracker has tools for


@dataclass
class TerminalJob(World):
    """The work of a real agent, whose project was built by `bethemodel connect`."""

    session: Session
    started: float  # when its first request arrived


@dataclass
class OverheadQuestion(World):
    """A question about the turns of "fix". It draws nothing of its own."""

    session: Session


def new_full_size_job(rng: random.Random, session: Session) -> NotebookJob:
    """Draw a project for "fix". What a real agent has sent so far no longer counts as a try at it."""
    session.turns_before_last_fix = len(session.inbox.turns())
    return _new_job(rng, session, "fix")


def new_lean_job(rng: random.Random, session: Session) -> NotebookJob:
    """Draw a project for "lean"."""
    return _new_job(rng, session, "lean")


def new_overhead_question(rng: random.Random, session: Session) -> OverheadQuestion:
    """Set up the question, which needs only the session."""
    return OverheadQuestion(session)


def _new_job(rng: random.Random, session: Session, exercise: str) -> NotebookJob:
    """Draw a project whose bug is in a function that neither exercise's last project broke. A project has three."""
    known_fixes = {project.right for project in session.latest_projects.values()}
    while True:
        workspace = Workspace()
        project = practice.build(workspace.root, rng.getrandbits(64))
        if project.right not in known_fixes:
            session.latest_projects[exercise] = project
            return NotebookJob(session, workspace, project, rng.sample(RECORD_TYPES, _RECORD_TYPES_PER_PLAY))
