"""What the turns of a play were spent on: the work itself, questions, wrong calls, or rework."""

import json
from dataclasses import dataclass

from bethemodel.agent.results import is_error
from bethemodel.core.reply import Call
from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._base import Play, user_messages
from bethemodel.lessons.briefs_and_tools.fares import fares_in
from bethemodel.lessons.briefs_and_tools.fares_agent import normalise_route
from bethemodel.lessons.briefs_and_tools.picture import Kind
from bethemodel.lessons.briefs_and_tools.world import Job

_QUESTION_MARKS = ("?", "\N{FULLWIDTH QUESTION MARK}")


@dataclass(frozen=True)
class FareChange:
    """What a call of set_fare asked for. `fare` is None unless the call gave exactly one."""

    route: str
    fare: float | None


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
        questions=sum(call.name == "ask_user" for call in calls) + len(_questions_in_words(play)),
        wrong_calls=sum(_is_wrong_call(job, play, call) for call in calls),
        sent_back=_times_sent_back(play, play.turns[-1]),
    )


def classify_turns(job: Job, play: Play) -> list[tuple[Turn, Kind]]:
    """Return each turn that got a reply, with what it was spent on."""
    classified = []
    for turn, reply in play.answered:
        kind: Kind
        if turn in _questions_in_words(play):
            kind = "question"
        elif _times_sent_back(play, turn) > 0:
            kind = "rework"
        elif any(_is_wrong_call(job, play, call) for call in reply.calls):
            kind = "wrong call"
        elif any(call.name == "ask_user" for call in reply.calls):
            kind = "question"
        else:
            kind = "work"
        classified.append((turn, kind))
    return classified


def fare_change(call: Call) -> FareChange | None:
    """Return what a well-formed call of set_fare asked for, or None for any other call."""
    if call.name != "set_fare":
        return None
    try:
        arguments = json.loads(call.arguments)
    except (ValueError, RecursionError):
        return None
    match arguments:
        case {"route": str(route), "fare": str(fare)}:
            amounts = fares_in(fare)
            return FareChange(normalise_route(route), amounts.pop() if len(amounts) == 1 else None)
    return None


def _is_wrong_call(job: Job, play: Play, call: Call) -> bool:
    """Say whether a call got an error, set a fare that the colleague did not want, or used the wrong reader."""
    for item in play.turns[-1].request.items:
        if item.kind == "result" and item.call_id == call.id and is_error(item.text):
            return True
    if change := fare_change(call):
        return change.fare is None or change.fare != job.wanted_fares.get(change.route)
    return call.name not in (job.reader_names["disk"], "ask_user")


def _questions_in_words(play: Play) -> list[Turn]:
    """Return the turns that asked a question with no call, before any fare was set, and got an answer."""
    questions = []
    for turn, reply in play.answered[:-1]:
        if any(map(fare_change, reply.calls)):
            break
        if not reply.calls and any(mark in reply.text for mark in _QUESTION_MARKS):
            questions.append(turn)
    return questions


def _times_sent_back(play: Play, turn: Turn) -> int:
    """Count the colleague's complaints in a turn's request: all of their messages but the brief and their answers."""
    messages = len(user_messages(turn))
    answers = sum(len(user_messages(question)) < messages for question in _questions_in_words(play))
    return messages - 1 - answers
