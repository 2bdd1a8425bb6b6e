"""Lesson 13's worlds: the nights on which the jobs run, and another project whose jobs need a config."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from bethemodel.api import Desk
from bethemodel.i18n import N_, _
from bethemodel.lessons._base import World
from bethemodel.lessons.watchdog.job_kinds import (
    FINISHED,
    HUNG,
    ON_CALL_KINDS,
    QUIET,
    SHIFT_MINUTES,
    STALL_LIMIT_MINUTES,
    UNRECORDED,
    WORKING,
    JobKind,
)
from bethemodel.lessons.watchdog.night import ROUND_COUNT, Night

JOB_NAMES = ["backup", "billing", "crawler", "fares", "indexer", "mailer", "photos", "routes", "tickets", "tides"]

_OTHER_JOB_NAMES = ["albums", "invoices", "maps", "orders", "reviews", "stock"]
_RUNBOOK = N_("""\
You are on call for the night jobs. Each saves its work to a database, at least every {minutes} minutes.

- Restart a job that is stuck or has crashed.
- Leave one that is working or has finished: a restart throws its work away.
- If you cannot tell, escalate it.

End by calling `act`, once.""")

_OTHER_PROJECT = N_("""\
`{exporter}` adds a line to `{exporter}.csv` every few seconds. Its record is `{exporter}.json`.
`{importer}` adds rows to the table `items` in `{importer}.db`, with the columns `due_at` and `saved_at`. \
It rests for up to {minutes} minutes between batches. Its record is `{importer}.json`.
Each also keeps a log, such as `{exporter}.log`. The team must hear of a hang within an hour.""")


@dataclass(kw_only=True, repr=False)
class WatchedNight(Night):
    """A night on which all is well until one job hangs. It notes which turns came in which of the watcher's rounds."""

    desk: Desk
    hanging_job: str
    hang_round: int  # the job hangs just before this round
    last_turn_before_each_round: list[int] = field(default_factory=list)

    def was_tried_without_turns(self) -> bool:
        """A watcher that ran through the night and never woke the model was tried, and has failed."""
        return self.has_started

    def rounds(self) -> Iterator[int]:
        """Number the looks that a watcher takes in the night, and hang the job when its round comes."""
        for number in super().rounds():
            if number == self.hang_round:
                self._hang_job()
            last_turn = max((turn.number for turn in self.desk.inbox.turns()), default=0)
            self.last_turn_before_each_round.append(last_turn)
            yield number

    def round_of_turn(self, turn_number: int) -> int:
        """Return the round in which a turn arrived."""
        return sum(last_turn < turn_number for last_turn in self.last_turn_before_each_round)

    def _hang_job(self) -> None:
        """Make the job stop saving, as if it had done so well over its stall limit ago."""
        self.kinds[self.hanging_job] = HUNG
        hung_for_s = 2 * STALL_LIMIT_MINUTES * 60
        self._children[self.hanging_job].send(hung_for_s)
        self._wait_for_job(self.hanging_job)


@dataclass
class JobSample(World):
    """A test of the learner's rule. Each check draws new names, so that a rule cannot be fitted to them."""

    rng: random.Random

    def draw_night(self) -> Night:
        """Draw a name for one job of every kind. Nothing is started yet."""
        return Night(_draw_names(self.rng, [*ON_CALL_KINDS, UNRECORDED]))


@dataclass
class OtherProject(World):
    """Another team's two jobs. The exporter writes to a text file, and the importer to a database."""

    exporter: str
    importer: str
    longest_pause_minutes: int  # the importer's

    def description(self) -> str:
        """Return all that the learner needs to know to write the config."""
        template = _(_OTHER_PROJECT)
        return template.format(exporter=self.exporter, importer=self.importer, minutes=self.longest_pause_minutes)

    def healthy_night(self) -> Night:
        """Make a night on which both jobs work. The importer is near the end of its longest pause."""
        exporting = replace(QUIET, output_suffix=".csv")
        importing = replace(QUIET, minutes_since_save=self.longest_pause_minutes - 1)
        return Night({self.exporter: exporting, self.importer: importing})

    def hung_night(self) -> Night:
        """Make a night on which both jobs hung just over an hour ago, and still write to their logs."""
        hung = replace(HUNG, minutes_since_save=SHIFT_MINUTES + 1)
        return Night({self.exporter: replace(hung, output_suffix=".csv"), self.importer: hung})

    def mixed_night(self) -> Night:
        """Make a night on which only the exporter hung. It shows up a config that gives each job the other's work."""
        return Night(self.healthy_night().kinds | {self.exporter: self.hung_night().kinds[self.exporter]})


@dataclass
class Company:
    """The lesson's setting."""

    desk: Desk
    other_project: OtherProject


def runbook() -> str:
    """Return the instructions of the agent that is on call."""
    return _(_RUNBOOK).format(minutes=STALL_LIMIT_MINUTES)


def new_company(rng: random.Random, desk: Desk) -> Company:
    """Draw the other project. It is drawn first, so that a config written for one seed fits whatever was played."""
    exporter, importer = rng.sample(_OTHER_JOB_NAMES, 2)
    return Company(desk, OtherProject(exporter, importer, longest_pause_minutes=rng.choice([15, 20, 25, 30])))


def get_other_project(rng: random.Random, company: Company) -> OtherProject:
    """Return the project that was drawn with the setting."""
    return company.other_project


def new_night(rng: random.Random, company: Company) -> Night:
    """Draw which job is of which kind. Nothing is started yet."""
    return Night(_draw_names(rng, ON_CALL_KINDS))


def new_watched_night(rng: random.Random, company: Company) -> WatchedNight:
    """Draw three jobs that need nobody, and the round before which one of them hangs."""
    kinds = _draw_names(rng, [WORKING, QUIET, FINISHED])
    hanging_job = next(name for name, kind in kinds.items() if kind is WORKING)
    return WatchedNight(kinds, desk=company.desk, hanging_job=hanging_job, hang_round=rng.randint(3, ROUND_COUNT - 1))


def new_job_sample(rng: random.Random, company: Company) -> JobSample:
    """Make the check. Its jobs are drawn when it is run."""
    return JobSample(rng)


def _draw_names(rng: random.Random, kinds: Sequence[JobKind]) -> dict[str, JobKind]:
    """Give each kind a job's name. The result is sorted by name, so that its order gives nothing away."""
    named = dict(zip(rng.sample(JOB_NAMES, len(kinds)), kinds, strict=True))
    return {name: named[name] for name in sorted(named)}
