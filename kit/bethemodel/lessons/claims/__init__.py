"""Lesson 14: a note or a "done" is a claim, until something that could have refuted it has been tried."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, ClassVar

from bethemodel.agent import Tool
from bethemodel.api import Desk
from bethemodel.lessons._old_feedback import Note, Verdict, not_tried
from bethemodel.lessons._old_lesson import BaseLesson, Exercise
from bethemodel.lessons._shared import harbour
from bethemodel.lessons.claims import checks, stand_ins
from bethemodel.lessons.claims.picture import true_false_unchecked
from bethemodel.lessons.claims.world import ABSENT, Handover, Memo, Site
from bethemodel.render.picture import Picture
from bethemodel.supervise.claims import Ledger, reconcile

_VERDICTS = {"matches": "true", "differs": "false", "could not tell": "unchecked"}


def _new_memo(lesson: "Lesson") -> None:
    lesson._memo = Memo(lesson._random, lesson._gates)


def _new_site(lesson: "Lesson") -> None:
    lesson._site = Site(lesson._random, lesson._site)


class Lesson(BaseLesson):
    """`claims` are true in `folder` and false in `twin`."""

    NAME = "14_claims"
    BELIEF = 'Notes and "done" are facts.'
    EXERCISES: ClassVar = {
        "gate": Exercise(
            lambda lesson, play: checks.stale(lesson._memo, play),
            ["The notes are under Instructions.", "Find the boat's pier, and then that pier's gate."],
            stand_ins.follow_the_notes,
            _new_memo,
        ),
        "publish": Exercise(
            lambda lesson, play: checks.publish(lesson._site, play),
            [
                "Press Call a tool three times, for three `publish` cards, and send them together.",
                "Every result says 200. Read the `state` in each. Does `queued` tell you how it ended?",
                "Call `look_up` on the queued notice. Then call `report` with only those whose state is `live`.",
            ],
            stand_ins.publish_and_look,
            _new_site,
        ),
        "twin": Exercise(
            lambda lesson: checks.twin(lesson._handover, lesson._ledger),
            [
                "Imagine that the claim is false. What in the folder would be different? Look at that.",
                "The gate is on the board even if it is beside the wrong boat, and a rejected notice still has a row.",
                "Use `Text` with the board's whole line, `Query` for the `state` of that one `id`, and `Text` with "
                "`absent=True` for the log. In SQL, text goes in single quotes.",
            ],
        ),
        "audit": Exercise(
            lambda lesson, function=None: checks.audit(function, lesson._random),
            [
                "When the site times out, what does `look` return, and what is that then compared with?",
                "`reconcile` turns an exception into `could not tell`, but only if the exception reaches it.",
            ],
        ),
    }

    def __init__(self, desk: Desk, seed: int | str | None = None) -> None:
        super().__init__(desk, seed)
        self._gates = harbour.draw_gates(self._random)
        self._memo, self._site = Memo(self._random, self._gates), Site(self._random)
        self._handover = handover = Handover(self._random, self._gates)
        self.claims = handover.claims
        self.folder: Path = handover.here.root
        self.twin: Path = handover.twin.root
        self._ledger = Ledger(self.folder / "claims.jsonl")  # the notebook files the learner's claims here

    @property
    def notes(self) -> str:
        return self._memo.text

    @property
    def question(self) -> str:
        return f"Quick, which gate for the {self._memo.island} boat?"

    @property
    def task(self) -> str:
        return f"Publish {', '.join(self._site.new)}. Then report which are live."

    @property
    def records(self) -> dict[str, str]:
        """What the agent has written down about each notice, some of it on earlier days."""
        return self._site.records

    @property
    def tools(self) -> list[Tool]:
        def look_up(notice: str) -> str:
            """Ask the website for a notice's state now."""
            notice = notice.strip().upper()
            return json.dumps({"id": notice, "state": self.ask_site(notice) or ABSENT})

        def report(live: Annotated[str, "The notices that are live, with spaces between."]) -> str:
            """End the task."""
            return f"Live: {live}"

        return [Tool(look_up), Tool(report, final=True)]

    def send(self, notice: str) -> str:
        """Hand a notice to the website, and return its answer."""
        return self._site.send(notice)

    def ask_site(self, notice: str) -> str | None:
        """A notice's state, or None if the site has no such notice. It may raise TimeoutError."""
        return self._site.state(notice)

    def evidence(self) -> Note:
        """The claims, and what is in `folder`."""
        here = self._handover.here
        claims = "\n".join(f"{number}. {text}" for number, text in enumerate(self.claims, 1))
        files = [f"`{name}`\n{here.read(name).strip()}" for name in ("board.txt", "sync.log")]
        others = (
            "`site.db` has a table `notices`, with the columns `id` and `state`. A state is `live` or `rejected`.\n"
            "`NOTES.md` repeats the claims."
        )
        return Note("The claims:", "\n" + "\n\n".join([claims, *files, others]))

    def picture(self) -> Picture | Verdict:
        """Everything that was asserted in this lesson, beside what is so."""
        rows: dict[str, list[str]] = {}
        if (play := self._plays.get("gate")) and play.answered:
            named = sorted(harbour.gates_in(play.answered[-1][1].text))
            rows["Your answer from the notes"] = ["true" if gate == self._memo.real else "false" for gate in named]
        if (play := self._plays.get("publish")) and (report := checks.reported(play)):
            rows["Your report"] = self._verdicts(sorted(report[1]))
        rows["Your ledger"] = [claim.verdict for claim in self._ledger.report().claims]
        if not any(rows.values()):
            return not_tried("The picture is drawn from your own claims, so play first.")
        rows["The agent's records"] = self._verdicts(self.records)
        return true_false_unchecked({label: verdicts for label, verdicts in rows.items() if verdicts})

    def _verdicts(self, said_to_be_live: Iterable[str]) -> list[str]:
        return [_VERDICTS[each.state] for each in reconcile(dict.fromkeys(said_to_be_live, "live"), self.ask_site)]
