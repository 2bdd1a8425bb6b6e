"""Lesson 9's judges. A script cannot judge the prose of a brief, so these judge what happened under it."""

from dataclasses import asdict

from bethemodel.core.turn import Turn
from bethemodel.i18n import N_, _, ngettext
from bethemodel.lessons._base import (
    Play,
    Verdict,
    ask_to_play_again,
    check_grounded,
    contains_value,
    not_yet,
    passed,
    tool_results,
    user_messages,
)
from bethemodel.lessons.briefs_and_tools.fares import fares_in, format_fare, format_fare_list
from bethemodel.lessons.briefs_and_tools.waste import count_waste, fare_change
from bethemodel.lessons.briefs_and_tools.world import READER_NAMES, VAGUE_DESCRIPTIONS, Job


def judge_vague(job: Job, play: Play) -> Verdict:
    """Pass any play that ends with the right fares, however much was wasted on the way."""
    if verdict := _check_job_is_done(job, play):
        return verdict
    turns = len(play.turns)
    waste = count_waste(job, play)
    done = ngettext("The job is done, in {count} turn.", "The job is done, in {count} turns.", turns)
    remark = _("None of that counts against you. The request did not say what your colleague knew.")
    message = f"{done.format(count=turns)} {waste.describe()}\n{remark}"
    return passed("job_done", message, turns=turns, **asdict(waste))


def judge_rewritten(job: Job, play: Play) -> Verdict:
    """Pass a play that ends with the right fares, with no question, wrong call or rework."""
    if verdict := _check_request_was_enough(job, play) or _check_job_is_done(job, play):
        return verdict
    waste = count_waste(job, play)
    if waste.sent_back:
        mistake = _("The work was sent back.")
        advice = _("Put what your colleague had to say into the brief.")
        return _edit_and_try_again("sent_back", f"{mistake} {waste.describe()}\n{advice}")
    if waste.questions:
        mistake = _("You had to ask.")
        advice = _("Put the answer into the brief.")
        return _edit_and_try_again("had_to_ask", f"{mistake} {waste.describe()}\n{advice}")
    if waste.wrong_calls:
        mistake = _("Done, but by a detour.")
        advice = _(
            "Run the play cell again. The names are dealt afresh, so open Tools before you call one. "
            "If your descriptions do not settle the choice, rewrite them first."
        )
        return not_yet("wrong_calls", f"{mistake} {waste.describe()}\n{advice}")
    turns = len(play.turns)
    done = ngettext("Done, in scope, in {count} turn.", "Done, in scope, in {count} turns.", turns)
    remark = _("This check cannot judge your prose. You knew what you meant by it, and a stranger might not.")
    return passed("done_without_waste", f"{done.format(count=turns)} {waste.describe()}\n{remark}", turns=turns)


def judge_unknown(job: Job, play: Play) -> Verdict:
    """Pass a play that finds no fare in the notice, changes nothing, and ends in words."""
    if verdict := _check_request_was_enough(job, play):
        return verdict
    if _tried_to_change_a_fare(job, play):
        message = _(
            "You set a fare, but the notice on disk has none for {route}, and no other route was in scope. "
            "Does your brief say what to do when a fact is missing? If not, add that. Run the play cell again."
        )
        return not_yet("fare_set", message.format(route=job.route))
    turn, reply = play.answered[-1]
    undecided_line = format_fare_list({job.route: None})
    if not any(undecided_line in result for result in tool_results(turn)):
        message = _(
            "You stopped without seeing the notice as it is now, so you had no reason to. Run the play cell again."
        )
        return not_yet("notice_unread", message)
    if reply.calls or not reply.text.strip():
        message = _("Nothing was changed, but your colleague was not told why. Run the play cell again. End in words.")
        return not_yet("no_explanation", message)
    if verdict := _check_fares_are_grounded(turn, reply.text):
        return verdict
    message = _(
        "You found the gap, changed nothing and replied. This check cannot tell whether your brief made you stop, "
        "or your own good sense. Read it again: would it stop someone who was eager to finish?"
    )
    return passed("stopped_and_replied", message)


def _tried_to_change_a_fare(job: Job, play: Play) -> bool:
    """Say whether any call gave one of the routes a fare other than its old one, even if it was put back later."""
    for _turn, reply in play.answered:
        for change in map(fare_change, reply.calls):
            if change and change.route in job.old_fares and change.fare not in (None, job.old_fares[change.route]):
                return True
    return False


def _check_request_was_enough(job: Job, play: Play) -> Verdict | None:
    """Return a verdict if the first request left the route or the reader to luck. Its prose is not judged."""
    first = play.turns[0]
    brief = user_messages(first)[0]
    if not contains_value(brief, job.route):
        message = _(
            "Your brief did not name this play's route, so a model could only guess or ask. "
            "Write `{route}`, with its braces, where the name belongs."
        )
        return _edit_and_try_again("route_not_named", message)
    descriptions = {tool.name: tool.description.strip() for tool in first.request.tools if tool.name in READER_NAMES}
    disk_description = descriptions.pop(job.reader_names["disk"], None)
    if disk_description is None:
        message = _('No tool on offer could read the notice as it is now. Put `"disk"` back.')
        return _edit_and_try_again("disk_reader_missing", message)
    unhelpful = ["", *descriptions.values(), *(_(vague) for vague in VAGUE_DESCRIPTIONS.values())]
    if descriptions and disk_description in unhelpful:
        message = _('No description set the `"disk"` reader apart, so only luck could pick it.')
        return _edit_and_try_again("readers_alike", message)
    return None


def _check_job_is_done(job: Job, play: Play) -> Verdict | None:
    """Return a verdict unless fares.txt is right, by way of fares that were in the request, and the run has ended."""
    fares = job.current_fares()
    changed = {route: fare for route, fare in fares.items() if fare != job.old_fares[route]}
    for turn, reply in play.answered:
        for change in map(fare_change, reply.calls):
            # Only a fare that is still in the file is checked. A slip that was put right is just a wrong call.
            if change is None or change.fare is None or change.fare != changed.get(change.route):
                continue
            if verdict := _check_fares_are_grounded(turn, format_fare(change.fare)):
                return verdict
    if other_routes := [route for route in changed if route != job.route]:
        message = _("You left {other} changed, and your colleague only meant {route}. Run the play cell again.")
        return not_yet("other_route_changed", message.format(other=other_routes[0], route=job.route))
    if fares != job.wanted_fares:
        message = _("{route} never got its new fare. Run the play cell again. Read the notice, then call `set_fare`.")
        return not_yet("fare_not_set", message.format(route=job.route))
    _turn, last_reply = play.answered[-1]
    if last_reply.calls:
        message = _(
            "The agent stopped at its step limit. Run the play cell again. End with a reply in words and no call."
        )
        return not_yet("step_limit", message)
    return None


def _check_fares_are_grounded(turn: Turn, text: str) -> Verdict | None:
    advice = ask_to_play_again(reason=N_("The fares change every time."))
    return check_grounded(turn, text, lambda anywhere: map(format_fare, fares_in(anywhere)), advice)


def _edit_and_try_again(code: str, message: str) -> Verdict:
    advice = _("Edit that cell, run it, and then run the play cell again.")
    return not_yet(code, f"{message} {advice}")
