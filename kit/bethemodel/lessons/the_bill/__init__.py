"""Lesson 6: turns do not cost the same, and a cache saves money but no room."""

import datetime
import re
from collections.abc import Callable
from typing import ClassVar

from bethemodel.agent import Workspace
from bethemodel.api import Desk
from bethemodel.core.billing import EXAMPLE_PRICES
from bethemodel.core.reply import ToolCall, Usage
from bethemodel.core.turn import InternalTurn as InternalTurn
from bethemodel.core.turn import Turn
from bethemodel.core.turn import internal as internal
from bethemodel.core.turn import internal_turns as internal_turns
from bethemodel.lessons._base.request_text import given_text
from bethemodel.lessons._old_feedback import Verdict, not_tried, not_yet, passed
from bethemodel.lessons._old_lesson import BaseLesson, Exercise, Play
from bethemodel.lessons._shared.ferries import ISLANDS, numbers
from bethemodel.lessons.the_bill.picture import staircase
from bethemodel.render.picture import Picture
from bethemodel.tokens.charges import Charge, charges
from bethemodel.tokens.count import count_text

_LOGS = ("a.log", "b.log", "c.log")
_TITLES = {"serial": "One by one", "batched": "Batched", "stamped": "Time on top", "repaired": "Repaired"}
_AGAIN = "Run the play cell again. The logs change on every run."
_LONGEST = 5000  # turns in a forecast

_RULES = """\
You are the assistant of a ferry company's office. Read a file before you report on it, and keep answers short.

The route handbook follows. Use it only when the user asks about a route."""
# One of these for each island takes the instructions past the smallest prefix that the cache keeps.
_ROUTE = """\
Route to {island}: boats leave the {pier} pier every {gap} minutes, and the crossing takes {crossing}. Cars check in \
{early} minutes before departure, and bicycles board last. Sailings stop when the wind passes {wind} knots; the \
office then tells everyone who has booked, and offers them the next boat or a refund. Dogs travel free, on the deck."""
_LOG = """\
Boat {boat}, morning crossing to {island}
Weather: {weather}, with good visibility
Checks: engine, radio, ramp and life rafts all in order
Remarks: left on time, and tied up without incident
Passengers: {passengers}"""


def _priced(play: Play) -> list[Charge]:
    return charges(turn for turn, _ in play.answered)


def _bill(play: Play) -> str:
    priced = _priced(play)
    return f"an estimated {sum(charge.usage.input for charge in priced):,} input tokens and ${priced[-1].total:.4f}"


def _change(play: Play, before: Play) -> str:
    """In percentages, because fractions of a cent are hard to compare."""
    new, old = _priced(play), _priced(before)
    tokens = sum(charge.usage.input for charge in new) / sum(charge.usage.input for charge in old)
    return f"input tokens {tokens - 1:+z.0%}, money {new[-1].total / old[-1].total - 1:+z.0%}"


def _against(lesson: "Lesson", play: Play, name: str) -> str:
    before = lesson._plays.get(name, Play())
    if not before.answered or _unsolved(lesson, name, before):
        return ""
    return f' Against your "{name}" run: {_change(play, before)}.'


def _unsolved(lesson: "Lesson", name: str, play: Play) -> Verdict | None:
    """Every exercise is the same job. A bill counts only if the job was done, under the same instructions."""
    turn, reply = play.answered[-1]
    loads, seen = lesson._loads[name], numbers(given_text(turn))
    named = {number for number in numbers(reply.text) if number >= 100}
    if not all(lesson.handbook in given_text(turn) for turn, _ in play.answered):
        return not_yet("Keep all of `lesson.handbook` in the request, so that the bills can be compared.")
    if remembered := (named - seen) & lesson._past_answers - set(loads):
        return not_yet(f"{min(remembered)} came from an earlier try, and was not in this request. {_AGAIN}")
    if unread := [log for log, load in zip(_LOGS, loads, strict=True) if f"Passengers: {load}" not in given_text(turn)]:
        return not_yet(f"You answered without seeing {', '.join(unread)}. Click Call a tool to read. {_AGAIN}")
    if len(named) > 1:
        return not_yet(f"Your answer has {len(named)} counts in it. Give only the largest. {_AGAIN}")
    if named != {max(loads)}:
        return not_yet(f"The largest count was {max(loads)}. Earlier results are under Earlier messages. {_AGAIN}")
    return None


def _judge_serial(lesson: "Lesson", play: Play) -> Verdict:
    if verdict := _unsolved(lesson, "serial", play):
        return verdict
    if len(play.answered) <= len(_LOGS) or any(len(reply.calls) > 1 for _, reply in play.answered):
        return not_yet(f"Right, but this run is the slow one to beat: read one file in each reply. {_AGAIN}")
    return passed(f"That took {len(play.answered)} turns: {_bill(play)} at the example prices.")


def _judge_batched(lesson: "Lesson", play: Play) -> Verdict:
    if verdict := _unsolved(lesson, "batched", play):
        return verdict
    if len(play.answered) > len(_LOGS):
        return not_yet(f"Right, but in {len(play.answered)} turns. Put several calls in one reply. {_AGAIN}")
    serial = lesson._plays.get("serial", Play())
    if not serial.answered or _judge_serial(lesson, serial).status != "passed":
        return not_yet('Right, but there is no bill to beat yet. Pass "serial", then run this check again.')
    both = f"{_bill(play)}. One by one took {_bill(serial)}."
    if _priced(play)[-1].total >= _priced(serial)[-1].total:
        return not_yet(f"Fewer turns, but no cheaper: {both} Output is dear, so write and read less. {_AGAIN}")
    return passed(f"The same job for less: {_bill(play)}.{_against(lesson, play, 'serial')}")


def _handbook_was_read(lesson: "Lesson", play: Play) -> bool:
    return all(charge.cache.read >= count_text(lesson.handbook) for charge in _priced(play)[1:])


def _judge_stamped(lesson: "Lesson", play: Play) -> Verdict:
    if verdict := _unsolved(lesson, "stamped", play):
        return verdict
    if _handbook_was_read(lesson, play):
        return not_yet("This run needs two turns or more, with a new time at the top of each. Repair it afterwards.")
    return passed(f"The job is done, for {_bill(play)}.{_against(lesson, play, 'batched')}")


def _judge_repaired(lesson: "Lesson", play: Play) -> Verdict:
    if verdict := _unsolved(lesson, "repaired", play):
        return verdict
    first = play.answered[0][0]
    if lesson._time(first.number - 1) not in given_text(first):
        return not_yet("The model is no longer told the time. Keep `lesson.clock()` somewhere in the request.")
    if len(play.answered) < 2:
        return not_yet("With one turn, there is nothing for the cache to reuse. Let the model read the logs itself.")
    if not _handbook_was_read(lesson, play):
        return not_yet(
            "The handbook was paid for in full again, because something above it changed between turns. "
            "Move the time in the play cell, and run it again."
        )
    done = f"The model knew the time, and the handbook came from the cache: {_bill(play)}."
    done += _against(lesson, play, "stamped")
    if any(charge.cache.broke for charge in _priced(play)):
        done += " The time still changes above the history, though. In a long run, all of that would miss the cache."
        done += " Better: put it in `task`, which is written once."
    return passed(done)


def _reading(at_once: int) -> Callable[[Turn], None]:
    def policy(turn: Turn) -> None:
        loads = [int(load) for load in re.findall(r"Passengers: (\d+)", turn.text())]
        unread = list(dict.fromkeys(re.findall(r"\w+\.log", given_text(turn))))[len(loads) :]
        if unread:
            turn.reply(calls=[ToolCall("read_file", {"path": log}) for log in unread[:at_once]])
        else:
            turn.reply(str(max(loads)))

    return policy


def _exercise(name: str, judge: Callable[["Lesson", Play], Verdict], at_once: int, *hints: str) -> Exercise:
    return Exercise(judge, hints, _reading(at_once), lambda lesson: lesson._new_logs(name))


def _projected(sizes: list[int], first: int, fixed: int, output: int) -> list[Usage]:
    """A request that grew reads the one before from the cache. Any other is a fresh start, and reads the fixed part."""
    usages = []
    for size, before in zip(sizes, [0, *sizes], strict=False):
        read, note = (before, 0) if size > before else (min(fixed, size), max(0, size - first))
        read = read if read >= EXAMPLE_PRICES.cache.minimum else 0
        usages.append(Usage(size, output + note, read, size - read))  # the model had to write the note
    return usages


class Lesson(BaseLesson):
    """`task` is about the logs in `workspace`. `handbook` is the agent's instructions."""

    NAME = "06_the_bill"
    BELIEF = "Turns cost the same, and caching frees room."
    EXERCISES: ClassVar = {
        "serial": _exercise(
            "serial",
            _judge_serial,
            1,
            "Click Call a tool, choose `read_file`, give one log as `path`, and send. Do the same for the others.",
            "In the fourth turn, open Earlier messages to see all three counts. Reply with the largest.",
        ),
        "batched": _exercise(
            "batched",
            _judge_batched,
            len(_LOGS),
            "No read depends on what another finds, so nothing needs to wait.",
            "Add three `read_file` calls to your first reply before you press Send.",
        ),
        "stamped": _exercise(
            "stamped", _judge_stamped, len(_LOGS), "Leave the cell as it is. Send three calls, then the largest count."
        ),
        "repaired": _exercise(
            "repaired",
            _judge_repaired,
            len(_LOGS),
            "The cache matches from the start of the request, and stops at the first difference.",
            "Put what never changes first. Where could the time go, so that nothing already sent is changed?",
            "Return only `lesson.handbook` from `instructions`, and add `lesson.clock()` to the end of `task`.",
        ),
    }

    def __init__(self, desk: Desk, seed: int | str | None = None) -> None:
        super().__init__(desk, seed)
        draw = self._random
        routes = [
            _ROUTE.format(
                island=island.title(),
                pier=draw.choice(["north", "south"]),
                gap=draw.choice([30, 45, 60, 90]),
                crossing=draw.randint(12, 55),
                early=draw.choice([10, 15, 20]),
                wind=draw.randint(30, 45),
            )
            for island in ISLANDS
        ]
        self.handbook = "\n\n".join([_RULES, *routes])
        self.task = f"Read {', '.join(_LOGS)}. What is the largest passenger count? Give only that number."
        self.workspace = Workspace()
        self._opened = datetime.datetime.min + datetime.timedelta(hours=9, seconds=draw.randrange(3600))
        self._loads: dict[str, list[int]] = {}
        self._past_answers: set[int] = set()

    def clock(self) -> str:
        """The time in the story. It moves on with each request, however fast or slow the model is."""
        return self._time(self._latest_number())

    def picture(self) -> Picture | Verdict:
        """A staircase for each exercise that has been played."""
        plays = {title: self._plays.get(name, Play()) for name, title in _TITLES.items()}
        runs = {title: [charge.usage for charge in _priced(play)] for title, play in plays.items() if play.answered}
        if not runs:
            return not_tried("The picture is drawn from your own turns, so play the first exercise first.")
        return staircase(runs, EXAMPLE_PRICES)

    def forecast(self, turns: int, *plans: Callable[[int, int, int], float]) -> Picture | Verdict:
        """Extend the serial run. `plan(n, first, growth)` is the size of the request that follows `n` others."""
        serial = self._plays.get("serial", Play())
        own = [charge.usage for charge in _priced(serial)]
        if len(own) < 2:
            return not_tried("The forecast extends your own run, so finish the first exercise first.")
        if not isinstance(turns, int) or not 1 <= turns <= _LONGEST or not 1 <= len(plans) <= 4:
            return not_yet(f"Give a number of turns from 1 to {_LONGEST:,}, then one to four functions.")
        first, tokens = own[0].input, serial.answered[0][0].tokens
        growth = round((own[-1].input - first) / (len(own) - 1))
        output = round(sum(usage.output for usage in own) / len(own))
        runs: dict[str, list[Usage]] = {}
        for number, plan in enumerate(plans, 1):
            sizes = [round(plan(n, first, growth)) for n in range(turns)]
            name = getattr(plan, "__name__", "Plan").replace("_", " ").capitalize()
            if min(sizes) < 1:
                return not_yet(f"{name} gave a request of {min(sizes):,} tokens. Every size must be 1 or more.")
            name += f" {number}" if name in runs else ""
            runs[name] = _projected(sizes, first, tokens.instructions + tokens.tools, output)
        return staircase(runs, EXAMPLE_PRICES)

    def _time(self, requests: int) -> str:
        return f"It is {self._opened + datetime.timedelta(seconds=47 * requests):%H:%M:%S}."

    def _new_logs(self, name: str) -> None:
        draw = self._random
        if len(self._past_answers) > 500:
            self._past_answers.clear()
        loads = self._loads[name] = draw.sample(
            [n for n in range(100, 1000) if n not in self._past_answers], len(_LOGS)
        )
        self._past_answers.add(max(loads))
        for log, load in zip(_LOGS, loads, strict=True):
            island, weather = draw.choice(ISLANDS).title(), draw.choice(["calm", "light rain", "a fresh breeze"])
            self.workspace.write_file(
                log, _LOG.format(boat=log[0].upper(), island=island, weather=weather, passengers=load)
            )
