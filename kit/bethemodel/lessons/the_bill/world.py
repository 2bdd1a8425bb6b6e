"""Lesson 6's worlds: a ferry office with a long handbook, and three logs that are new in each play."""

import datetime
import random
from dataclasses import dataclass, field

from bethemodel.agent import Workspace
from bethemodel.i18n import N_, _, join_list
from bethemodel.lessons._base import World
from bethemodel.lessons._shared.ferries import ISLANDS, numbers

LOG_FILES = ("a.log", "b.log", "c.log")

_PASSENGER_COUNTS = range(100, 1000)  # every other number in the lesson is smaller
_MAX_USED_ANSWERS = 500  # then they are forgotten, so that there are always counts left to draw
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
    used_answers: set[int] = field(default_factory=set)

    def time_after(self, requests: int) -> str:
        """Return the sentence that tells the time once the desk has had this many requests."""
        time = self.opening_time + requests * _TIME_PER_REQUEST
        return _("It is {time}.").format(time=f"{time:%H:%M:%S}")


@dataclass
class Morning(World):
    """One play's logs. The right answer is the largest passenger count in them."""

    office: Office
    passengers: dict[str, int]  # by the log's file name
    earlier_answers: set[int]


def new_office(rng: random.Random) -> Office:
    """Draw the handbook and the time of day."""
    routes = [_new_route(rng, island) for island in ISLANDS]
    opening_time = datetime.datetime.min + datetime.timedelta(hours=9, seconds=rng.randrange(3600))
    return Office("\n\n".join([_(_RULES), *routes]), opening_time)


def new_morning(rng: random.Random, office: Office) -> Morning:
    """Write new logs into the office's workspace. No count in them was the answer to an earlier play."""
    if len(office.used_answers) > _MAX_USED_ANSWERS:
        office.used_answers.clear()
    counts = rng.sample([count for count in _PASSENGER_COUNTS if count not in office.used_answers], len(LOG_FILES))
    morning = Morning(office, dict(zip(LOG_FILES, counts, strict=True)), earlier_answers=set(office.used_answers))
    office.used_answers.add(max(counts))
    for file, count in morning.passengers.items():
        island = rng.choice(ISLANDS).title()
        log = _(_LOG).format(boat=file[0].upper(), island=island, weather=_(rng.choice(_WEATHER_LINES)))
        office.workspace.write_file(file, f"{log}\n{passengers_line(count)}")
    return morning


def task() -> str:
    """Return the user's question, which is the same in every play."""
    question = _("Read {files}. What is the largest passenger count? Give only that number.")
    return question.format(files=join_list(list(LOG_FILES)))


def passengers_line(count: int) -> str:
    """Return the line of a log that gives its passenger count."""
    return _("Passengers: {count}").format(count=count)


def counts_in(text: str) -> set[int]:
    """Return the numbers in a text that are large enough to be passenger counts."""
    return {number for number in numbers(text) if number >= _PASSENGER_COUNTS.start}


def _new_route(rng: random.Random, island: str) -> str:
    return _(_ROUTE).format(
        island=island.title(),
        pier=rng.choice(["A", "B"]),
        gap=rng.choice([30, 45, 60, 90]),
        crossing=rng.randint(12, 55),
        early=rng.choice([10, 15, 20]),
        wind=rng.randint(30, 45),
    )
