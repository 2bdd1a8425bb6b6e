"""Lesson 6's worlds: a ferry office with a long handbook, and three logs that are new in each play."""

import datetime
import random
import re
from dataclasses import dataclass, field

from bethemodel.agent import Workspace
from bethemodel.i18n import N_, _, join_list
from bethemodel.lessons._base import World
from bethemodel.lessons._shared.ferries import ISLANDS

LOG_FILES = ("a.log", "b.log", "c.log")
REPORT_TOOL = "report"

_PASSENGER_COUNTS = range(100, 1000)
_COUNT_LABEL = "PASSENGERS"  # a key in the logs, so it is the same in every language
_TIME_PER_REQUEST = datetime.timedelta(seconds=47)

_RULES = N_("""\
You are the assistant of a ferry company's office. Read a file before you report on it, and keep answers short.

The route handbook follows. Use it only when the user asks about a route.""")

# One of these for each island makes the instructions longer than the smallest prefix that the cache keeps.
_ROUTE = N_("""\
Route to {island}: boats leave from pier {pier} every {gap} minutes, and the crossing takes {crossing}. Cars check in \
{early} minutes before departure, and bicycles board last. Sailings stop when the wind passes {wind} knots; the \
office then tells everyone who has booked, and offers them the next boat or a refund. Dogs travel free, on the deck.""")

_LOG = N_("""\
Boat {boat}, morning crossing to {island}
{weather}
Checks: engine, radio, ramp and life rafts all in order
Remarks: left on time, and tied up without incident""")

_WEATHER_LINES = [
    N_("Weather: calm, with good visibility"),
    N_("Weather: light rain, with good visibility"),
    N_("Weather: a fresh breeze, with good visibility"),
]


@dataclass
class Office:
    """The lesson's setting: the agent's instructions, the folder that holds the logs, and the story's clock."""

    handbook: str
    opening_time: datetime.datetime
    workspace: Workspace = field(default_factory=Workspace)

    def time_after(self, requests: int) -> str:
        """Return the sentence that tells the time once the desk has had this many requests."""
        time = self.opening_time + requests * _TIME_PER_REQUEST
        return _("It is {time}.").format(time=f"{time:%H:%M:%S}")


@dataclass
class Morning(World):
    """One play's logs. The right answer is the largest passenger count in them."""

    office: Office
    passengers: dict[str, int]  # by the log's file name
    is_reported: bool = False  # the office has accepted a report of the largest count

    @property
    def largest(self) -> int:
        """The right answer."""
        return max(self.passengers.values())

    def unread_logs(self, given: str) -> list[str]:
        """Return the logs whose counts are not in the text that the model was given."""
        return [file for file, count in self.passengers.items() if count not in counts_in(given)]


def new_office(rng: random.Random) -> Office:
    """Draw the handbook and the time of day."""
    routes = [_new_route(rng, island) for island in ISLANDS]
    opening_time = datetime.datetime.min + datetime.timedelta(hours=9, seconds=rng.randrange(3600))
    return Office("\n\n".join([_(_RULES), *routes]), opening_time)


def new_morning(rng: random.Random, office: Office) -> Morning:
    """Write new logs into the office's workspace."""
    counts = rng.sample(_PASSENGER_COUNTS, len(LOG_FILES))
    morning = Morning(office, dict(zip(LOG_FILES, counts, strict=True)))
    for file, count in morning.passengers.items():
        island = rng.choice(ISLANDS).title()
        log = _(_LOG).format(boat=file[0].upper(), island=island, weather=_(rng.choice(_WEATHER_LINES)))
        office.workspace.write_file(file, f"{log}\n{_COUNT_LABEL}: {count}")
    return morning


def task() -> str:
    """Return the user's question, which is the same in every play."""
    question = _("Read {files}. What is the largest passenger count?")
    return question.format(files=join_list(list(LOG_FILES)))


def counts_in(text: str) -> set[int]:
    """Return the passenger count of each log that is in a text."""
    return {int(count) for count in re.findall(rf"{_COUNT_LABEL}: ([0-9]+)", text)}


def _new_route(rng: random.Random, island: str) -> str:
    return _(_ROUTE).format(
        island=island.title(),
        pier=rng.choice(["A", "B"]),
        gap=rng.choice([30, 45, 60, 90]),
        crossing=rng.randint(12, 55),
        early=rng.choice([10, 15, 20]),
        wind=rng.randint(30, 45),
    )
