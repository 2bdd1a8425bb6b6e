"""What the turns of a play were spent on: the work itself, questions, wrong calls, or rework."""

import json
from dataclasses import dataclass
from typing import Any

from bethemodel.agent.results import is_error
from bethemodel.core.reply import Call
from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._base import Play, user_messages
from bethemodel.lessons.briefs_and_tools.fares import fares_in
from bethemodel.lessons.briefs_and_tools.picture import Kind
from bethemodel.lessons.briefs_and_tools.world import Job


@dataclass(frozen=True)
class FareChange:
    """What a call of set_fare asked for."""

    route: str
    fare: float


@dataclass(frozen=True)
class Waste:
    """How often each thing happened that a better request would have saved."""

    questions: int
    wrong_calls: int
    sent_back: int

    def describe(self) -> str:
        """Return the three counts as one line of a verdict."""
        line = _("Questions: {questions}. Wrong calls: {wrong_calls}. Times sent back: {sent_back}.")
        return line.format(questions=self.questions, wrong_calls=self.wrong_calls, sent_back=self.sent_back)


def count_waste(job: Job, play: Play) -> Waste:
    """Count a play's questions and wrong calls, and how often its work was sent back."""
    calls = [call for _turn, reply in play.answered for call in reply.calls]
    return Waste(
        questions=sum(_is_question(play, call) for call in calls),
        wrong_calls=sum(_is_wrong_call(job, play, call) for call in calls),
        sent_back=_times_sent_back(job, play.turns[-1]),
    )


def classify_turns(job: Job, play: Play) -> list[tuple[Turn, Kind]]:
    """Return each turn that got a reply, with what it was spent on."""
    classified = []
    for turn, reply in play.answered:
        kind: Kind
        if _times_sent_back(job, turn) > 0:
            kind = "rework"
        elif any(_is_wrong_call(job, play, call) for call in reply.calls):
            kind = "wrong call"
        elif any(_is_question(play, call) for call in reply.calls):
            kind = "question"
        else:
            kind = "work"
        classified.append((turn, kind))
    return classified


def fare_change(job: Job, call: Call) -> FareChange | None:
    """Return what a call of set_fare asked for, or None for any call that did not give one route and one fare."""
    match call.name, _arguments(call):
        case "set_fare", {"route": str(typed_route), "fare": str(typed_fare)}:
            route = job.route_in(typed_route)
            fares = fares_in(typed_fare)
            if route and len(fares) == 1:
                return FareChange(route, fares.pop())
    return None


def _is_wrong_call(job: Job, play: Play, call: Call) -> bool:
    """Say whether a call got an error, set a fare that the colleague did not want, or used the wrong reader."""
    if _got_an_error(play, call):
        return True
    if change := fare_change(job, call):
        return change.fare != job.wanted_fares[change.route]
    return call.name not in (job.reader_names["disk"], "ask_user", "report")


def _is_question(play: Play, call: Call) -> bool:
    """Say whether a call waited on the colleague. A proposal does, since it asks for a go-ahead."""
    match call.name, _arguments(call):
        case ("ask_user", _) | ("report", {"outcome": "proposed"}):
            return not _got_an_error(play, call)
    return False


def _got_an_error(play: Play, call: Call) -> bool:
    items = play.turns[-1].request.items
    return any(item.kind == "result" and item.call_id == call.id and is_error(item.text) for item in items)


def _arguments(call: Call) -> Any:
    try:
        return json.loads(call.arguments)
    except (ValueError, RecursionError):
        return None


def _times_sent_back(job: Job, turn: Turn) -> int:
    """Count the colleague's complaints in a turn's request."""
    return sum(message in job.complaints for message in user_messages(turn))
