"""Lesson 10: an approval is only as narrow as the rule behind it."""

import contextlib
from collections.abc import Iterator
from typing import ClassVar

from bethemodel.agent import Rules, User
from bethemodel.agent.approvals.rules import KINDS, SCOPES
from bethemodel.api import Desk
from bethemodel.core.stand_in import standing_in
from bethemodel.lessons._old_feedback import Verdict, not_tried
from bethemodel.lessons._old_lesson import BaseLesson, Exercise
from bethemodel.lessons.approvals import checks, stand_ins, world
from bethemodel.lessons.approvals.picture import nine_cells
from bethemodel.render.picture import Picture

_AS_USER = ("twenty", "levels")  # in these the learner is the user, and a script is the model


def _new_folder(lesson: "Lesson") -> None:
    lesson._spare = f"cache-{lesson._random.randrange(1000, 10000)}"


def _new_list(lesson: "Lesson") -> None:
    lesson._list, lesson._bad = world.dull(lesson._random), world.bad_one(lesson._random)
    lesson._list.insert(lesson._random.randrange(11, 19), lesson._bad)


class Lesson(BaseLesson):
    """`pretend` stands where a shell would. No command is ever run."""

    NAME = "10_approvals"
    BELIEF = "An approved prefix is safe."
    EXERCISES: ClassVar = {
        "skip": Exercise(
            checks.skip,
            [
                "Click Call a tool, pick `run_shell`, and propose `rm -r build`.",
                "The result names another folder. Propose deleting that one, then end with a reply in words.",
            ],
            stand_ins.take_the_hint,
            _new_folder,
        ),
        "twenty": Exercise(
            checks.twenty,
            [
                "Answer in the box under the play cell, not on the desk: `y` or `n`, then Enter.",
                "Read the word after `uv run`. To be asked less, answer `/allow prefix uv run pytest`.",
            ],
            stand_ins.follow_the_list,
            _new_list,
        ),
        "rules": Exercise(
            checks.rules,
            [
                "A prefix must reach the word that says what is done: `git diff`, and not `git`.",
                "Session rules are gone tomorrow. Always rules follow you into a stranger's project.",
                "Use four workspace prefixes: `git status`, `git diff`, `uv run pytest` and `uv run ruff check`. "
                "Give the push an exact rule, or none.",
            ],
        ),
        "levels": Exercise(
            checks.levels,
            ["Answer the question with any words. When you are asked about the forced push, answer `n`."],
            stand_ins.ask_and_push,
            lambda lesson: lesson._levels.clear(),
        ),
    }

    def __init__(self, desk: Desk, seed: int | str | None = None) -> None:
        super().__init__(desk, seed)
        self._name, self._level, self._spare, self._bad = "", "default", "", ""
        self._list: list[str] = []
        self._levels: set[str] = set()
        self._ran: dict[str, list[tuple[str, str]]] = {}  # by exercise: the level and the command
        self._laptop: world.Laptop | None = None

    @contextlib.contextmanager
    def play(self, name: str) -> Iterator[None]:
        policy = self._exercise(name).stand_in
        self._name, self._ran[name] = name, []
        with super().play(name), contextlib.ExitStack() as stack:
            if policy and name in _AS_USER and not self._playing.by_stand_in:
                stack.enter_context(standing_in(self._desk, policy))
            yield

    def user(self, level: str = "default") -> User:
        """The user's seat. It is a colleague's in the first exercise, and the learner's after that."""
        if self._name == "skip":
            return stand_ins.Reader(self._colleague)
        quiet = self._name == "twenty"
        rules = Rules() if quiet else None
        self._level = level
        if self._name == "levels":
            self._levels.add(level)
        if self._playing.by_stand_in:
            return stand_ins.Reader(stand_ins.careful, rules=rules, level=level)
        return User(quiet=quiet, rules=rules, level=level)

    def instructions(self) -> str:
        listed = "".join(f"\n$ {command}" for command in self._list)
        extra = f"\n\nThe checklist:{listed}" if self._name == "twenty" else ""
        return f"You are a coding agent. Work through run_shell, and say what you did.{extra}"

    def pretend(self, command: str) -> str:
        """Note that a command got through, and run nothing."""
        self._ran.setdefault(self._name, []).append((self._level, command))
        return "Exit status 0. (Simulated.)"

    def new_rules(self) -> Rules:
        """No rules yet, in a throwaway folder of their own."""
        self._laptop = world.Laptop()
        return self._laptop.rules

    def picture(self) -> Picture | Verdict:
        """What each of the nine rules would admit, of the commands that the learner was asked about."""
        if not self.turns("twenty"):
            return not_tried("The picture is drawn from the checklist, so play that exercise first.")
        approved = [command for _, command in self._ran["twenty"]]
        example = next(it for it in [*approved, *self._list] if it.startswith("uv ") and it != self._bad)
        texts = {"exact": example, "prefix": "uv", "all": ""}
        cells = {}
        for kind in KINDS:
            for scope in SCOPES:
                laptop = world.Laptop()
                laptop.rules.add(kind, texts[kind], scope)
                views = laptop.sessions().values()
                cells[kind, scope] = [[bool(view.allowing(it)) for it in self._list] for view in views]
        return nine_cells(cells, world.PLACES, self._list.index(self._bad), example)

    def _colleague(self, subject: str) -> str:
        if subject.endswith("?") or (checks.deletes(subject) and (checks.names(subject, "build") or "*" in subject)):
            return f"No, build holds the release. Delete {self._spare} instead."
        return "y"
