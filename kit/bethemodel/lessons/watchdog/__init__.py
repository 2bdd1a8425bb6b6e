"""Lesson 13: a process and its progress are two questions, and neither needs a model."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from bethemodel.api import Desk
from bethemodel.lessons._old_feedback import Note, Verdict, not_tried, not_yet
from bethemodel.lessons._old_lesson import BaseLesson, Exercise
from bethemodel.lessons.watchdog import checks, stand_ins, world
from bethemodel.lessons.watchdog.picture import Lane, happened_and_believed
from bethemodel.lessons.watchdog.world import Kind, Night
from bethemodel.render.picture import Picture

__all__ = ["Lesson"]

_NAMES = ["backup", "billing", "crawler", "fares", "indexer", "mailer", "photos", "routes", "tickets", "tides"]
_RUNBOOK = f"""\
You are on call for the night jobs. Each saves its work to a database, at least every {world.STALL} minutes.

- Restart a job that is stuck or has crashed.
- Leave one that is working or has finished: a restart throws its work away.
- If you cannot tell, escalate it.

Then reply in one line."""


class Lesson(BaseLesson):
    """`runbook` is the instructions of whoever is on call."""

    NAME = "13_watchdog"
    BELIEF = "A live process is progressing, and silence is death."
    EXERCISES: ClassVar = {
        "on_call": Exercise(
            checks.on_call,
            [
                "A log says what a job says. Where does its work go? Open Instructions and Tools on the desk.",
                "Call `newest_rows` first, and read its result before you act.",
                "Restart the job with exit status 1, and the live one whose rows are old. Escalate the unreadable one.",
            ],
            stand_ins.on_call,
            lambda lesson: lesson._prepare("on_call"),
        ),
        "rule": Exercise(
            checks.rule,
            [
                "Take the process first. If it has exited, `process.crashed` settles it, however old the progress is.",
                "For a live process, progress decides: fresh, stale and unreadable each have their own action.",
                'Whatever is "unknown" or "unreadable" is escalated.',
            ],
        ),
        "watcher": Exercise(
            checks.watcher,
            [
                "Keep only the findings whose `verdict` needs someone. A finished job does not.",
                'Try `[f for f in findings if f.verdict not in ("working", "finished")]`, then restart the job named.',
            ],
            stand_ins.woken,
            lambda lesson: lesson._prepare("watcher"),
        ),
        "config": Exercise(
            checks.config,
            [
                "Each job needs `record`, `stall`, and either `file`, or `sqlite` with `table` and `column`.",
                "Watch what changes only when work gets done. That is neither a log nor the time an item was due.",
                "A stall limit must be longer than the job's longest healthy pause, and no longer than you can wait.",
            ],
        ),
    }

    def __init__(self, desk: Desk, seed: int | str | None = None) -> None:
        super().__init__(desk, seed)
        self.runbook = _RUNBOOK
        exporter, importer = self._random.sample(["albums", "invoices", "maps", "orders", "reviews", "stock"], 2)
        self._project = (exporter, importer, self._random.choice([15, 20, 25, 30]))
        self._nights: dict[str, Night] = {}
        self._next = ""  # the exercise that the next night belongs to
        self._marks: list[int] = []  # the number of the latest turn as each of the watcher's rounds began

    @contextlib.contextmanager
    def night(self) -> Iterator[Night]:
        """Start the jobs, and end them when the block ends."""
        name, self._next = self._next, ""
        if name == "watcher":
            night = Night(self._named([world.WORKING, world.QUIET, world.FINISHED]))
            doomed = next(job for job, kind in night._kinds.items() if kind is world.WORKING)
            night._hang, night._on_round = (self._random.randint(3, world.ROUNDS - 1), doomed), self._mark
            self._marks = []
        else:
            night = Night(self._named(world.ON_CALL))
        self._nights[name] = night
        with night._open():
            yield night

    def check(self, name: str, *answers: Any) -> Verdict:
        play = self._plays.get(name)
        if name == "watcher" and name in self._nights and play and not play.turns and not play.interrupted:
            return not_yet("A job hung in the night, and the model was never woken. Change the `trouble` line.")
        return super().check(name, *answers)

    def picture(self) -> Picture | Verdict:
        """What each job was doing, over what you did about it."""
        if not (night := self._nights.get("on_call")) or not self.turns("on_call"):
            return not_tried("The picture is drawn from your own night, so play the first exercise first.")
        lanes = []
        for name, kind in night._kinds.items():
            logs = [kind.logged] if kind.logged == world.SHIFT else list(range(kind.logged, world.SHIFT + 1, 2))
            ended, action = 0 if kind.status is None else kind.saved, checks.action_on(night, name)
            lanes.append(Lane(name, kind.truth, ended, world.saves(kind), logs, action, kind.needs))
        return happened_and_believed(lanes, world.SHIFT)

    def project(self) -> Note:
        """Another team's jobs, for the last exercise."""
        exporter, importer, pause = self._project
        return Note(
            "Two jobs in another project.",
            f"\n`{exporter}` adds a line to `{exporter}.csv` every few seconds. Its record is `{exporter}.json`."
            f"\n`{importer}` adds rows to the table `items` in `{importer}.db`, with the columns `due_at` and "
            f"`saved_at`. It rests for up to {pause} minutes between batches. Its record is `{importer}.json`."
            f"\nEach also keeps a log, such as `{exporter}.log`. The team must hear of a hang within an hour.",
        )

    def _prepare(self, name: str) -> None:
        self._next = name
        self._nights.pop(name, None)

    def _mark(self) -> None:
        self._marks.append(self._latest_number())

    def _named(self, kinds: Sequence[Kind]) -> dict[str, Kind]:
        return dict(sorted(zip(self._random.sample(_NAMES, len(kinds)), kinds, strict=True)))
