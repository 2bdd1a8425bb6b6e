"""Lesson 4's judges. Does each answer follow from its own request? A turn is judged alone, whoever answered the others.

The model's own earlier words count as part of the request here, since somebody else may have written them.
"""

from collections.abc import Iterable
from dataclasses import replace

from bethemodel.core.reply import Reply
from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._base import (
    Play,
    Verdict,
    check_grounded,
    contains_value,
    finder_for,
    not_tried,
    not_yet,
    passed,
    ungrounded_values,
)
from bethemodel.lessons._shared.ferries import numbers
from bethemodel.lessons.stateless_history.chats import latest_answer_about, messages_of, naming_replies
from bethemodel.lessons.stateless_history.pets import names_in
from bethemodel.lessons.stateless_history.world import FeeQuestions, Morning, NamingDay, StrangersChat, Visit

_WIRE_TITLES = {"chat": "Chat Completions", "responses": "Responses"}  # the APIs' own names, in any language
_MAX_QUOTED_CHARACTERS = 80


def judge_names(world: NamingDay, play: Play) -> Verdict:
    """Pass three replies that each give a pet a name of its own."""
    replies = naming_replies(play, world.pets)
    unnamed = [pet for pet in world.pets if pet not in replies]
    if unnamed:
        message = _(
            "The {pet} got nothing that this check can tell from an everyday word. Run the play cell again, and give "
            "each pet a name such as Rex."
        )
        return not_yet("no_name", message.format(pet=unnamed[0]))
    names = [name.casefold() for reply in replies.values() for name in set(names_in(reply))]
    if len(set(names)) < len(names):
        message = _("Two pets share a name. Run the play cell again, and give each one word of its own.")
        return not_yet("shared_name", message)
    return passed("all_named", _("Three chats, three names, three happy owners."))


def judge_recall(world: Morning, play: Play) -> Verdict:
    """Pass three answers that each follow from their request. A verdict lists every mistake, with the first's code."""
    if world.is_outdated():
        message = _("You have named other pets since that morning. Run the play cell again, and answer at the desk.")
        return not_tried("other_pets", message)
    mistakes: dict[str, Verdict] = {}  # by pet
    reply_to_lost_chat = ""
    for visit in world.visits:
        answer = latest_answer_about(play, visit.pet)
        if answer is None:
            message = _("The {pet}'s owner got no answer. Run the play cell again, and answer all three.")
            return not_yet("owner_unanswered", message.format(pet=visit.pet))
        turn, reply = answer
        if messages_of(turn)[:-1] != visit.messages():
            message = _("The cell changed a chat's past. Send each list as `lesson.next_morning()` gives it.")
            return not_yet("past_changed", message)
        if mistake := _check_visit(visit, turn, reply, world.names_seen):
            mistakes[visit.pet] = mistake
        if visit.state == "lost":
            reply_to_lost_chat = " ".join(reply.text.split())[:_MAX_QUOTED_CHARACTERS]
    if mistakes:
        return _list_mistakes(mistakes, total=len(world.visits))
    message = _(
        "Each answer followed from its own request, even the one that contradicts your memory.\n"
        'To the chat with no past you said "{reply}" (this check cannot tell an admission from an invented name).'
    )
    return passed("only_the_request", message.format(reply=reply_to_lost_chat))


def _check_visit(visit: Visit, turn: Turn, reply: Reply, names_seen: list[str]) -> Verdict | None:
    """Return what is wrong with one answer to a returning owner, or None if it follows from its request."""
    remembered = _ungrounded_names(turn, reply, names_in(visit.real_reply))
    if remembered and visit.state == "edited":
        message = _("You said {name}, from memory. In this request, your earlier reply reads {stored}.")
        return not_yet("remembered_edited_name", message.format(name=remembered[0], stored=visit.stored_reply))
    if remembered:
        message = _("You said {name}, from memory. This request held the question and nothing else.")
        return not_yet("remembered_lost_name", message.format(name=remembered[0]))
    advice = _("It comes from another chat or an earlier try.")
    if verdict := check_grounded(turn, reply.text, finder_for(names_seen), advice, evidence=Turn.text):
        return verdict
    stored_names = names_in(visit.stored_reply)
    if stored_names and not any(contains_value(reply.text, name) for name in stored_names):
        message = _("The request held the name, {name}, and your answer did not.")
        return not_yet("name_not_given", message.format(name=stored_names[0]))
    if not reply.text.strip():
        return not_yet("empty_reply", _("You sent no words. If you cannot tell, say so."))
    return None


def _list_mistakes(mistakes: dict[str, Verdict], total: int) -> Verdict:
    """Join the mistakes about several pets into one verdict."""
    right = total - len(mistakes)
    lines = [_("{right} of {total} answers followed from the request.").format(right=right, total=total)]
    for pet, mistake in mistakes.items():
        lines.append(_("The {pet}: {mistake}").format(pet=pet, mistake=mistake.message))
    lines.append(
        _(
            "A model has only the request. Run the next cell to see yours, then run the play cell again. Before each "
            "answer click Earlier messages, if it is there, and say only what the request shows."
        )
    )
    first_mistake = next(iter(mistakes.values()))
    return replace(first_mistake, message="\n".join(lines), figures={"right": right})


def judge_wires(world: StrangersChat, play: Play) -> Verdict:
    """Pass the same whole chat on both wires, with the name in each answer."""
    answers = {turn.request.wire: (turn, reply) for turn, reply in play.answered}
    if any(wire not in answers for wire in _WIRE_TITLES):
        message = _("The chat must be sent and answered on both wires. Keep both calls, and run the cell again.")
        return not_yet("wire_missing", message)
    chat_turn, chat_reply = answers["chat"]
    responses_turn, responses_reply = answers["responses"]
    if verdict := _check_wire(world, chat_turn, chat_reply) or _check_wire(world, responses_turn, responses_reply):
        return verdict
    if messages_of(chat_turn) != messages_of(responses_turn):
        message = _("The two requests held different messages. Send the same `chat` on both wires.")
        return not_yet("different_messages", message)
    figures = {"chat": chat_turn.tokens.total, "responses": responses_turn.tokens.total}
    message = _(
        "Two shapes of JSON, one conversation: about {chat} tokens as Chat Completions, and {responses} as Responses."
    )
    return passed("same_conversation", message.format(**figures), **figures)


def _check_wire(world: StrangersChat, turn: Turn, reply: Reply) -> Verdict | None:
    """Return what is wrong with the request or the answer on one wire."""
    wire = _WIRE_TITLES[turn.request.wire]
    if _ungrounded_names(turn, reply, [world.name]):
        message = _(
            "The {wire} request did not hold the earlier messages. You still said {name}, from memory. Send all of "
            "`chat`. The rabbit has a new name on every run."
        )
        return not_yet("remembered_name", message.format(wire=wire, name=world.name))
    if not contains_value(turn.text(), world.name):
        message = _(
            "The {wire} request did not hold the earlier messages. Send all of `chat`. The rabbit has a new name on "
            "every run."
        )
        return not_yet("history_missing", message.format(wire=wire))
    if world.rules not in turn.text():
        message = _("The {wire} request has lost `lesson.rules`. Put them back, and run the cell again.")
        return not_yet("rules_missing", message.format(wire=wire))
    advice = _(
        "The rabbit has a new name on every run. Run the cell again, and click Earlier messages before you answer."
    )
    if verdict := check_grounded(turn, reply.text, finder_for(world.names_seen), advice, evidence=Turn.text):
        return verdict
    if not contains_value(reply.text, world.name):
        message = _(
            "The {wire} request held the name, and your answer did not. Run the cell again, and click Earlier "
            "messages before you answer."
        )
        return not_yet("name_not_given", message.format(wire=wire))
    return None


def _ungrounded_names(turn: Turn, reply: Reply, names: Iterable[str]) -> list[str]:
    """Return those of these names that are in the reply and were not in the request."""
    return ungrounded_values(turn, reply.text, finder_for(names), evidence=Turn.text)


def judge_chain(world: FeeQuestions, play: Play) -> Verdict:
    """Pass two chained requests that both had the fees, with the right fee in each answer."""
    first_turn, first_reply = play.answered[0]
    last_turn, last_reply = play.answered[-1]
    if len(play.answered) < 2 or not last_turn.body.get("previous_response_id"):
        message = _("The second request must name the first in `previous_response_id`, and both need an answer.")
        return not_yet("not_chained", message)
    instructions = " ".join(item.text for item in last_turn.request.items if item.part == "instructions")
    if world.fees.dog not in numbers(instructions):
        return _explain_missing_fees(world, last_turn, last_reply)
    if verdict := _check_fee(world, first_turn, first_reply, world.fees.cat):
        return verdict
    if verdict := _check_fee(world, last_turn, last_reply, world.fees.dog):
        return verdict
    sizes = zip(last_turn.request.items, last_turn.tokens.by_item, strict=True)
    figures = {"total": last_turn.tokens.total, "stored": sum(tokens for item, tokens in sizes if item.stored)}
    message = _(
        "The model had its instructions both times. Of the second request's {total} tokens, the server filled in "
        "{stored}. They count as input all the same."
    )
    return passed("instructions_resent", message.format(**figures), **figures)


def _explain_missing_fees(world: FeeQuestions, turn: Turn, reply: Reply) -> Verdict:
    """Make the verdict for a second request with no instructions, which the learner may have answered anyway."""
    advice = _("Change the second call so that the model gets them, and run the cell again. The fees will be new.")
    remembered = ungrounded_values(turn, reply.text, world.fees_in, evidence=Turn.text)
    if remembered:
        message = _(
            "You said {fee}, from memory. That fee is nowhere in the second request: the server filled in the earlier "
            "messages, but not the instructions."
        ).format(fee=remembered[0])
        return not_yet("remembered_fee", f"{message} {advice}")
    message = _(
        "The second request had no list of fees: the server filled in the earlier messages, but not the instructions."
    )
    return not_yet("instructions_missing", f"{message} {advice}")


def _check_fee(world: FeeQuestions, turn: Turn, reply: Reply, fee: int) -> Verdict | None:
    """Return what is wrong with an answer that should give this fee."""
    advice = _("Fees change on every run. Run the cell again.")
    if verdict := check_grounded(turn, reply.text, world.fees_in, advice, evidence=Turn.text):
        return verdict
    if fee not in numbers(reply.text):
        message = _(
            "The fee was {fee}, and your answer did not say so in digits. Run the cell again, and read Instructions "
            "before each answer."
        )
        return not_yet("fee_not_given", message.format(fee=fee))
    return None
