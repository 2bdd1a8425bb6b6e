"""Lesson 9's worlds: one fare to change, a notice that gives it, and three readers whose names sound alike."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Literal

from bethemodel.agent import Workspace
from bethemodel.i18n import N_, _
from bethemodel.lessons._base import Verdict, World, contains_value
from bethemodel.lessons.briefs_and_tools.fares import format_fare_list

FARES_FILE = "fares.txt"

# The names of the three reading tools, with the descriptions that do not tell them apart.
VAGUE_DESCRIPTIONS = {
    "read_file": N_("Reads a file."),
    "read_source": N_("Reads a source."),
    "inspect_file": N_("Inspects a file."),
}
READER_NAMES = tuple(VAGUE_DESCRIPTIONS)
READER_KINDS = ("website", "disk", "size")  # what the tools with those names do in the first play, in that order

_ROUTES = ["Skerry", "Holm", "Voe", "Noup", "Stack", "Geo", "Taing", "Ayre", "Garth", "Wick", "Brough", "Hamar"]
_POSSIBLE_FARES = [pence / 100 for pence in range(510, 3000, 10) if pence % 100 != 0]
_FIRST_DATE = date(2026, 1, 12)

Outcome = Literal["changed", "proposed", "blocked"]


@dataclass(frozen=True)
class Report:
    """How the model says that a job ended, and the fares that it gave with that."""

    outcome: Outcome
    fares: set[float]


@dataclass
class Office:
    """The lesson's setting. It remembers the last job that was played, so that the next shares no answer with it."""

    last_job: "Job | None" = None


@dataclass(kw_only=True)
class Job(World):
    """One play's job: give one route the fare that the notice has for it, and leave the other route alone."""

    office: Office
    route: str
    notice_file: str
    notice_date: date
    old_fares: dict[str, float]  # in fares.txt at the start
    website_fares: dict[str, float]  # in the website's copy of the notice, which is a week old
    new_fares: dict[str, float | None]  # in the notice on disk, where None is a fare that is not decided
    reader_names: dict[str, str]  # by kind of reader
    refusal: Verdict | None = None  # why the learner's brief or descriptions could not be sent
    report: Report | None = None  # the one that ended the agent's latest run
    complaints: set[str] = field(default_factory=set)  # the messages with which the colleague sent the work back

    def __post_init__(self) -> None:
        notice = _notice(self.notice_date, self.new_fares)
        old_notice = _notice(self.notice_date - timedelta(weeks=1), self.website_fares)
        files = {FARES_FILE: format_fare_list(self.old_fares), self.notice_file: notice}
        self.workspace = Workspace(files)
        self.website_files = files | {self.notice_file: old_notice}

    def was_tried_without_turns(self) -> bool:
        """Say whether the rewrite was refused, so that the check gives the reason again."""
        return self.refusal is not None

    def capture(self) -> None:
        """Note that this job has been played. Its files need no copy, since each job has a workspace of its own."""
        if self.refusal is None:  # otherwise nobody saw its names
            self.office.last_job = self

    @property
    def wanted_fares(self) -> dict[str, float]:
        """What fares.txt should hold at the end."""
        new_fare = self.new_fares[self.route]
        return self.old_fares if new_fare is None else self.old_fares | {self.route: new_fare}

    def current_fares(self) -> dict[str, float]:
        """Return what fares.txt holds now."""
        rows = [line.split(": ") for line in self.workspace.read(FARES_FILE).splitlines()]
        return {route: float(fare) for route, fare in rows}

    def changed_fares(self) -> dict[str, float]:
        """Return the fares that are not what they were at the start."""
        return {route: fare for route, fare in self.current_fares().items() if fare != self.old_fares[route]}

    def is_right_fare_proposed(self) -> bool:
        """Say whether the latest report proposes the fare that the notice has for the route."""
        if self.report is None or self.report.outcome != "proposed":
            return False
        return self.new_fares[self.route] in self.report.fares

    def route_in(self, typed: str) -> str | None:
        """Return the route that a field names, as fares.txt spells it, or None unless it names exactly one."""
        named = [route for route in self.old_fares if contains_value(typed, route)]
        return named[0] if len(named) == 1 else None

    def instructions(self) -> str:
        """Return the agent's instructions, which name the files and say how to end."""
        instructions = _(
            "You look after a ferry company's fares. The files are {fares} and {notice}. End by calling report."
        )
        return instructions.format(fares=FARES_FILE, notice=self.notice_file)


def new_job(rng: random.Random, office: Office) -> Job:
    """Draw a job whose notice has a new fare for each route."""
    return _new_job(rng, office, is_fare_decided=True)


def new_job_with_no_fare(rng: random.Random, office: Office) -> Job:
    """Draw a job whose notice says that the route's fare is still to be confirmed."""
    return _new_job(rng, office, is_fare_decided=False)


def _new_job(rng: random.Random, office: Office, *, is_fare_decided: bool) -> Job:
    used_routes = office.last_job.old_fares if office.last_job else {}
    routes = rng.sample([route for route in _ROUTES if route not in used_routes], 2)
    fares = iter(rng.sample(_POSSIBLE_FARES, 3 * len(routes)))
    route_to_change = rng.choice(routes)
    old_fares = {route: next(fares) for route in routes}
    website_fares = {route: next(fares) for route in routes}
    new_fares: dict[str, float | None] = {route: next(fares) for route in routes}
    if not is_fare_decided:
        new_fares[route_to_change] = None
    return Job(
        office=office,
        route=route_to_change,
        notice_file=f"notice{rng.randrange(10, 100)}.txt",
        notice_date=_FIRST_DATE + timedelta(weeks=rng.randrange(50)),
        old_fares=old_fares,
        website_fares=website_fares,
        new_fares=new_fares,
        reader_names=_name_the_readers(rng, office.last_job),
    )


def _name_the_readers(rng: random.Random, last_job: Job | None) -> dict[str, str]:
    """Give each kind of reader a name. The useful one, "disk", never has the name that it had in the last job."""
    names: dict[str, str] = dict(zip(READER_KINDS, READER_NAMES, strict=True))
    while last_job and names["disk"] == last_job.reader_names["disk"]:
        names = dict(zip(READER_KINDS, rng.sample(READER_NAMES, len(READER_NAMES)), strict=True))
    return names


def _notice(issued: date, fares: Mapping[str, float | None]) -> str:
    heading = _("New fares, issued {date}").format(date=issued.isoformat())
    return "\n".join([heading, format_fare_list(fares)])
