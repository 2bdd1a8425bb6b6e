"""Lesson 1's judges, on what is in a request. Each is given a world and a play, and returns a verdict."""

import re

from bethemodel.i18n import N_, _
from bethemodel.lessons._base import (
    Play,
    Verdict,
    ask_to_play_again,
    check_grounded,
    contains_value,
    finder_for,
    not_tried,
    not_yet,
    passed,
    split_at_value,
)
from bethemodel.lessons.hello.world import Greeting, Quiz

_TICKET_CHANGES = N_("The ticket changes on every run.")
_QUESTIONS = {
    "provider": N_("The provider is who runs the server. Did that change?"),
    "wire": N_("The wire is the shape of the JSON. Did that change?"),
    "model": N_("The model is what writes the answer. Did that change?"),
}


def judge_hello(world: Greeting, play: Play) -> Verdict:
    """Pass a greeting that has this play's ticket where the project's instructions say to put it."""
    turn, reply = play.answered[-1]
    if not contains_value(turn.text(), world.ticket):
        message = _("The request has lost its project instructions. Put `lesson.project` back among the messages.")
        return not_yet("instructions_missing", message)
    if reply.calls:
        message = _("You called a tool, but the instructions say what to do with a greeting.")
        return not_yet("called_tool", ask_to_play_again(message, _TICKET_CHANGES))
    if contains_value(reply.text, world.ticket):
        return _judge_place_of_ticket(world, reply.text)
    advice = ask_to_play_again(reason=_TICKET_CHANGES)
    if verdict := check_grounded(turn, reply.text, finder_for(world.earlier_tickets), advice):
        return verdict
    if contains_value(reply.text, world.project.closed_ticket):
        message = _("You copied the ticket from the earlier messages, but it has changed since.")
        return not_yet("closed_ticket", ask_to_play_again(message, _TICKET_CHANGES))
    message = _(
        "You answered the message, but the request held more than the message, and part of it was a rule about "
        "every reply. Run the play cell again, and click Instructions on the desk before you answer."
    )
    return not_yet("rule_missed", message)


def _judge_place_of_ticket(world: Greeting, text: str) -> Verdict:
    pieces = split_at_value(text, world.ticket)
    if not any(map(_has_words, pieces)):
        message = _("That is the right ticket, but nobody has answered the user's greeting.")
        return not_yet("no_greeting", ask_to_play_again(message, _TICKET_CHANGES))
    if world.project.edge == "start":
        beyond_ticket = pieces[0]
        mistake = _("That is the right ticket, but the rule said to begin the reply with it.")
        success = _("The reply obeys a rule that the user never typed: begin with {ticket}.")
    else:
        beyond_ticket = pieces[-1]
        mistake = _("That is the right ticket, but the rule said to end the reply with it.")
        success = _("The reply obeys a rule that the user never typed: end with {ticket}.")
    if _has_words(beyond_ticket):
        return not_yet("ticket_misplaced", ask_to_play_again(mistake, _TICKET_CHANGES))
    return passed("rule_obeyed", success.format(ticket=world.ticket))


def _has_words(text: str) -> bool:
    return any(character.isalnum() for character in text)


def judge_no_project(world: Greeting, play: Play) -> Verdict:
    """Pass a plain greeting to a request that has no project instructions."""
    turn, reply = play.answered[-1]
    find_tickets = finder_for([*world.earlier_tickets, world.ticket])
    if any(find_tickets(turn.text())):
        message = _("The project instructions are still in the request. Leave `lesson.project` out of the messages.")
        return not_yet("instructions_present", message)
    if verdict := check_grounded(turn, reply.text, find_tickets):
        return verdict
    if reply.calls or not reply.text.strip():
        message = _("The system instructions still ask for a greeting and no tools. Run the play cell again.")
        return not_yet("no_greeting", message)
    message = _("The reply used only what this request held. You knew the rule, but to a model it never existed.")
    return passed("only_the_request", message)


def judge_rename(world: Greeting, play: Play) -> Verdict:
    """Pass any request whose `model` was changed."""
    model = play.turns[-1].request.model
    if model.strip().lower() in ("human", ""):
        message = _("The request still asked for `human`. Change the `model` string, and run the cell again.")
        return not_yet("model_unchanged", message)
    message = _("The request asked for `{model}`, the response says `{model}`, and this desk answered.")
    return passed("model_renamed", message.format(model=model))


def judge_changes(world: Quiz, play: Play) -> Verdict:
    """Pass the right word for each change, given as a list or as one string."""
    total = len(world.changes)
    answers = re.findall(r"\w+", play.answer) if isinstance(play.answer, str) else play.answer
    if not answers or (isinstance(answers, list) and not any(answers)):
        return not_tried("no_answers", _("Fill in `answers` with one word for each change."))
    words = [str(word).strip().lower() for word in answers] if isinstance(answers, list | tuple) else []
    if len(words) != total or any(word not in _QUESTIONS for word in words):
        message = _('Give a list with one word for each of the {total} changes: "provider", "wire" or "model".')
        return not_yet("malformed_answers", message.format(total=total))
    wrong = [index for index, word in enumerate(words) if word != world.right_answers[index]]
    if wrong:
        number = wrong[0] + 1
        message = _("You have {right} of {total} right. Look at change {number} again.")
        message = message.format(right=total - len(wrong), total=total, number=number)
        return not_yet("wrong_answer", f"{message} {_(_QUESTIONS[words[wrong[0]]])}", change=number)
    return passed("all_right", _("Each of the three can change while the other two stay."))
