"""Lesson 8's worlds: a practice project, worked on through the kit's agent or through one in a terminal."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field

from bethemodel.agent import Workspace
from bethemodel.connect import practice
from bethemodel.core.inbox import Inbox
from bethemodel.core.turn import InternalTurn, Turn
from bethemodel.lessons._base import Play, World
from bethemodel.lessons.real_agent.full_size import RECORD_TYPES

TERMINAL_EXERCISES = ("unasked", "fix")  # those that an agent in a terminal can play
_RECORD_TYPES_PER_PLAY = 8


@dataclass
class Session:
    """The lesson's setting: the learner's guess, the latest projects, and the inbox where a real agent's turns come."""

    inbox: Inbox
    guess: object = None  # at the size of the first request
    latest_projects: dict[str, practice.Project] = field(default_factory=dict)  # by exercise
    turns_before_imitation: int = 0  # how many the desk had when the kit's agent last played at full size
    full_size_exercise: str = "unasked"  # the one of TERMINAL_EXERCISES that this notebook uses

    def terminal_play(self) -> Play | None:
        """Return a real agent's latest conversation as a try, unless the kit's agent has tried since."""
        turns = [turn for turn in self.inbox.turns()[self.turns_before_imitation :] if turn.request.agent]
        on_task = [turn for turn in turns if is_on_task(turn)]
        if not on_task:
            return None
        chosen = [turn for turn in on_task if turn.conversation == on_task[-1].conversation]
        if self.full_size_exercise == "unasked":
            # A request for a title may come first, and with an id of its own, so only its place ties it to the task.
            previous = max((turn.number for turn in on_task if turn.number < chosen[0].number), default=0)
            chosen += [turn for turn in turns if turn.number > previous and turn.request.purpose == "title"]
            chosen.sort(key=lambda turn: turn.number)
        return Play(TerminalJob(self, started=on_task[0].arrived), [turn.public for turn in chosen])

    def full_size_turns(self, plays: Mapping[str, Play]) -> list[Turn]:
        """Return the turns of the latest try with a full-size agent, whether real or imitation."""
        play = self.terminal_play() or plays.get(self.full_size_exercise)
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
    """A question about the turns of the full-size agent. It draws nothing of its own."""

    session: Session


def is_on_task(turn: Turn | InternalTurn) -> bool:
    """Say whether a request is a lap of the agent's loop, and not a side request such as one for a title."""
    return turn.request.purpose == "turn" and bool(turn.request.tools)


def new_imitation_job(rng: random.Random, session: Session) -> NotebookJob:
    """Draw a project for "unasked". What a real agent has sent so far no longer counts as a try at it."""
    session.turns_before_imitation = len(session.inbox.turns())
    session.full_size_exercise = "unasked"
    return new_job_with_rules(rng, session)


def new_job_with_rules(rng: random.Random, session: Session) -> NotebookJob:
    """Draw a project whose AGENTS.md says how to run its tests."""
    workspace = Workspace()
    project = practice.build(workspace.root, rng.getrandbits(64))
    job = NotebookJob(session, workspace, project, rng.sample(RECORD_TYPES, _RECORD_TYPES_PER_PLAY))
    job.user_answers = ["y"]
    return job


def new_overhead_question(rng: random.Random, session: Session) -> OverheadQuestion:
    """Set up the question, which needs only the session."""
    return OverheadQuestion(session)


def new_full_size_job(rng: random.Random, session: Session) -> NotebookJob:
    """Draw a project for "fix". What a real agent has sent so far no longer counts as a try at it."""
    session.turns_before_imitation = len(session.inbox.turns())
    session.full_size_exercise = "fix"
    return _new_bug(rng, session, "fix")


def new_lean_job(rng: random.Random, session: Session) -> NotebookJob:
    """Draw a project for "lean"."""
    return _new_bug(rng, session, "lean")


def _new_bug(rng: random.Random, session: Session, exercise: str) -> NotebookJob:
    """Draw a project whose bug is in a function that neither exercise's last project broke. A project has three."""
    known_fixes = {project.right for project in session.latest_projects.values()}
    while True:
        workspace = Workspace()
        project = practice.build(workspace.root, rng.getrandbits(64), instructions=False)
        if project.right not in known_fixes:
            session.latest_projects[exercise] = project
            return NotebookJob(session, workspace, project, rng.sample(RECORD_TYPES, _RECORD_TYPES_PER_PLAY))
