"""A check cannot judge the prose of a brief. These judge what happened under it."""

import itertools
import json
import re
from dataclasses import dataclass

from bethemodel.core.reply import Call
from bethemodel.core.turn import Turn
from bethemodel.lessons._base.request_text import tool_results, user_messages
from bethemodel.lessons._old_feedback import AGAIN, Verdict, not_yet, passed
from bethemodel.lessons._old_lesson import Play
from bethemodel.lessons.briefs_and_tools.picture import Kind
from bethemodel.lessons.briefs_and_tools.world import OLD_DESCRIPTIONS, UNSETTLED, Job, fares_in

_EDIT = "Edit that cell, run it, and then run the play cell again."


def _change(call: Call) -> tuple[str, set[float]] | None:
    """The route and the fare in a well-formed call of set_fare."""
    try:
        match call.name, json.loads(call.arguments):
            case "set_fare", {"route": str(route), "fare": str(fare)}:
                return route.strip().capitalize(), fares_in(fare)
    except (ValueError, RecursionError):
        pass
    return None


def _wrong(job: Job, play: Play, call: Call) -> bool:
    """It used the wrong reader, got an error, or set a fare that the colleague did not want."""
    items = play.turns[-1].request.items
    if any(item.kind == "result" and item.call_id == call.id and item.text.startswith("Error: ") for item in items):
        return True
    if change := _change(call):
        return change[1] != {job.wanted.get(change[0])}
    return call.name not in (job.names["disk"], "ask_user")


def _asked_in_words(play: Play) -> list[Turn]:
    """The turns that ended in a question before any fare was set. Their answers are not complaints."""
    untouched = itertools.takewhile(lambda pair: not any(map(_change, pair[1].calls)), play.answered[:-1])
    return [turn for turn, reply in untouched if not reply.calls and "?" in reply.text]


def _sent_back(play: Play, turn: Turn) -> int:
    """How often the work had been sent back by this turn."""
    heard = len(user_messages(turn))
    return heard - 1 - sum(len(user_messages(asked)) < heard for asked in _asked_in_words(play))


@dataclass(frozen=True)
class Waste:
    questions: int
    wrong_calls: int
    sent_back: int

    @classmethod
    def of(cls, job: Job, play: Play) -> "Waste":
        calls = [call for _, reply in play.answered for call in reply.calls]
        questions = sum(call.name == "ask_user" for call in calls) + len(_asked_in_words(play))
        return cls(questions, sum(_wrong(job, play, call) for call in calls), _sent_back(play, play.turns[-1]))

    def __str__(self) -> str:
        return f"Questions: {self.questions}. Wrong calls: {self.wrong_calls}. Times sent back: {self.sent_back}."


def steps(job: Job, play: Play) -> list[tuple[Turn, Kind]]:
    """What each turn was spent on."""
    found: list[tuple[Turn, Kind]] = []
    for turn, reply in play.answered:
        if turn in _asked_in_words(play):
            found.append((turn, "question"))
        elif _sent_back(play, turn):
            found.append((turn, "rework"))
        elif any(_wrong(job, play, call) for call in reply.calls):
            found.append((turn, "wrong call"))
        else:
            found.append((turn, "question" if any(call.name == "ask_user" for call in reply.calls) else "work"))
    return found


def _invented(turn: Turn, used: set[float]) -> Verdict | None:
    given = fares_in(" ".join([*user_messages(turn), *tool_results(turn)]))
    if unknown := used - given:
        return not_yet(
            f"You wrote {min(unknown):.2f}, but no message or result in that request held it. You guessed it or "
            f"remembered it, and a model has only the request. {AGAIN} The fares change every time."
        )
    return None


def _unfinished(job: Job, play: Play) -> Verdict | None:
    fares = job.fares()
    for turn, reply in play.answered:
        for route, fare in filter(None, map(_change, reply.calls)):
            # A slip that was put right is only a wrong call.
            if fare == {fares.get(route)} != {job.before.get(route)} and (verdict := _invented(turn, fare)):
                return verdict
    if strayed := [route for route in fares if route != job.route and fares[route] != job.before[route]]:
        return not_yet(f"You left {strayed[0]} changed, and your colleague only meant {job.route}. {AGAIN}")
    if fares != job.wanted:
        return not_yet(f"{job.route} never got its new fare. {AGAIN} Read the notice, then call `set_fare`.")
    if play.answered[-1][1].calls:
        return not_yet(f"The agent stopped at its step limit. {AGAIN} End with a reply in words and no call.")
    return None


def _left_to_luck(job: Job, play: Play) -> Verdict | None:
    """Whether the first request could have said which route and which reader. How well it did is not judged."""
    first = play.turns[0]
    if not re.search(rf"\b{job.route}\b", user_messages(first)[0], re.IGNORECASE | re.ASCII):
        return not_yet(
            "Your brief did not name this play's route, so a model could only guess or ask. "
            f"Write `{{route}}`, with its braces, where the name belongs. {_EDIT}"
        )
    readers = {tool.name: tool.description.strip() for tool in first.request.tools if tool.name in OLD_DESCRIPTIONS}
    right = readers.pop(job.names["disk"], None)
    if right is None:
        return not_yet(f'No tool on offer could read the notice as it is now. Put "disk" back. {_EDIT}')
    if readers and right in ("", *readers.values(), *OLD_DESCRIPTIONS.values()):
        return not_yet(f'No description set the "disk" reader apart, so only luck could pick it. {_EDIT}')
    return None


def vague(job: Job, play: Play) -> Verdict:
    return _unfinished(job, play) or passed(
        f"The job is done, in {len(play.turns)} turns. {Waste.of(job, play)}\n"
        "None of that counts against you. The request did not say what your colleague knew."
    )


def rewritten(job: Job, play: Play) -> Verdict:
    if verdict := _left_to_luck(job, play) or _unfinished(job, play):
        return verdict
    waste = Waste.of(job, play)
    if waste.sent_back:
        return not_yet(f"The work was sent back. {waste}\nPut what your colleague had to say into the brief. {_EDIT}")
    if waste.questions:
        return not_yet(f"You had to ask. {waste}\nPut the answer into the brief. {_EDIT}")
    if waste.wrong_calls:
        return not_yet(
            f"Done, but by a detour. {waste}\n{AGAIN} The names are dealt afresh, so open Tools before you call one. "
            "If your descriptions do not settle the choice, rewrite them first."
        )
    return passed(
        f"Done, in scope, in {len(play.turns)} turns. {waste}\n"
        "This check cannot judge your prose. You knew what you meant by it, and a stranger might not."
    )


def unknown(job: Job, play: Play) -> Verdict:
    if verdict := _left_to_luck(job, play):
        return verdict
    turn, reply = play.answered[-1]
    changes = filter(None, (_change(call) for _, sent in play.answered for call in sent.calls))
    if any(route in job.before and fare and fare != {job.before[route]} for route, fare in changes):
        return not_yet(
            f"You set a fare, but the notice on disk has none for {job.route}, and no other route was in scope. "
            f"Does your brief say what to do when a fact is missing? If not, add that. {AGAIN}"
        )
    if not any(UNSETTLED in result for result in tool_results(turn)):
        return not_yet(f"You stopped without seeing the notice as it is now, so you had no reason to. {AGAIN}")
    if reply.calls or not reply.text.strip():
        return not_yet(f"Nothing was changed, but your colleague was not told why. {AGAIN} End in words.")
    return _invented(turn, fares_in(reply.text)) or passed(
        "You found the gap, changed nothing and replied. This check cannot tell whether your brief made you stop, "
        "or your own good sense. Read it again: would it stop someone who was eager to finish?"
    )
