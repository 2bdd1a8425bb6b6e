"""Does each answer follow from its own request? A turn is judged alone, whoever answered the others."""

from collections.abc import Iterable, Sequence

from bethemodel.core.reply import Reply
from bethemodel.core.turn import Turn
from bethemodel.lessons._old_feedback import Verdict, not_yet, passed
from bethemodel.lessons._old_lesson import Play
from bethemodel.lessons.stateless_history.world import Shelter, Visit, mentions, names_in


def given_names(play: Play, pets: Iterable[str]) -> dict[str, str]:
    """The reply that named each pet."""
    answers = {pet: _about(play, pet) for pet in pets}
    return {pet: answer[1].text for pet, answer in answers.items() if answer and names_in(answer[1].text)}


def judge_names(shelter: Shelter, play: Play) -> Verdict:
    given = given_names(play, shelter.pets)
    if missing := [pet for pet in shelter.pets if pet not in given]:
        return not_yet(
            f"The {missing[0]} got nothing that this check can tell from an everyday word. "
            "Run the play cell again, and give each pet a name such as Rex."
        )
    names = [name.casefold() for reply in given.values() for name in set(names_in(reply))]
    if len(set(names)) < len(names):
        return not_yet("Two pets share a name. Run the play cell again, and give each one word of its own.")
    return passed("Three chats, three names, three happy owners.")


def slip(visit: Visit, turn: Turn, reply: Reply, known: Iterable[str]) -> str:
    """What is wrong with one answer to a returning owner, or "" if it follows from its request."""
    shown = [name for _, text in visit.past[1:] for name in names_in(text)]
    own = smuggled(turn, reply, names_in(visit.given))
    if own and visit.fate == "edited":
        return f"You said {own}, from memory. In this request, your earlier reply reads {shown[0]}."
    if own:
        return f"You said {own}, from memory. This request held the question and nothing else."
    if other := smuggled(turn, reply, known):
        return f"You said {other}, which is not in this request. It comes from another chat or an earlier try."
    if shown and not any(mentions(reply.text, name) for name in shown):
        return f"The request held the name, {shown[0]}, and your answer did not."
    return "" if reply.text.strip() else "You sent no words. If you cannot tell, say so."


def judge_recall(shelter: Shelter, visits: Sequence[Visit], play: Play) -> Verdict:
    slips, admission = [], ""
    for visit in visits:
        if (answer := _about(play, visit.pet)) is None:
            return not_yet(f"The {visit.pet}'s owner got no answer. Run the play cell again, and answer all three.")
        if _dialogue(answer[0])[:-1] != list(visit.past):
            return not_yet("The cell changed a chat's past. Send each list as `lesson.next_morning()` gives it.")
        if problem := slip(visit, *answer, shelter.names):
            slips.append(f"The {visit.pet}: {problem}")
        if visit.fate == "lost":
            admission = " ".join(answer[1].text.split())[:80]
    if not visits:
        return not_yet("These were not the shelter's chats. Loop over `lesson.next_morning()` inside the play.")
    if slips:
        advice = (
            "A model has only the request. Run the next cell to see yours, then run the play cell again. "
            "Before each answer click Earlier messages, if it is there, and say only what the request shows."
        )
        return not_yet("\n".join([f"{3 - len(slips)} of 3 answers followed from the request.", *slips, advice]))
    return passed(
        "Each answer followed from its own request, even the one that contradicts your memory.\n"
        f'To the chat with no past you said "{admission}" (this check cannot tell an admission from an invented name).'
    )


def judge_wires(shelter: Shelter, name: str, play: Play) -> Verdict:
    answers = {turn.request.wire: (turn, reply) for turn, reply in play.answered}
    if not {"chat", "responses"} <= answers.keys():
        return not_yet("The chat must be sent and answered on both wires. Keep both calls, and run the cell again.")
    for wire, title in (("chat", "Chat Completions"), ("responses", "Responses")):
        turn, reply = answers[wire]
        if not mentions(_context(turn), name):
            caught = f" You still said {name}, from memory." if mentions(reply.text, name) else ""
            return not_yet(
                f"The {title} request did not hold the earlier messages.{caught} Send all of `chat`. "
                "The rabbit has a new name on every run."
            )
        if shelter.rules not in _context(turn):
            return not_yet(f"The {title} request has lost `lesson.rules`. Put them back, and run the cell again.")
        if other := smuggled(turn, reply, shelter.names):
            return not_yet(
                f"You said {other}, which is not in the {title} request. The rabbit has a new name on every run. "
                "Run the cell again, and click Earlier messages before you answer."
            )
        if not mentions(reply.text, name):
            return not_yet(
                f"The {title} request held the name, and your answer did not. "
                "Run the cell again, and click Earlier messages before you answer."
            )
    chat, responses = (answers[wire][0] for wire in ("chat", "responses"))
    if _dialogue(chat) != _dialogue(responses):
        return not_yet("The two requests held different messages. Send the same `chat` on both wires.")
    return passed(
        f"Two shapes of JSON, one conversation: about {chat.tokens.total} tokens as Chat Completions, "
        f"and {responses.tokens.total} as Responses."
    )


def judge_chain(shelter: Shelter, play: Play) -> Verdict:
    if len(play.answered) < 2 or not play.answered[-1][0].body.get("previous_response_id"):
        return not_yet("The second request must name the first in `previous_response_id`, and both need an answer.")
    (first, first_reply), (second, second_reply) = play.answered[0], play.answered[-1]
    cat, dog = shelter.fees[-1]
    if not any(item.part == "instructions" and mentions(item.text, dog) for item in second.request.items):
        if said := smuggled(second, second_reply, [dog, *(fee for pair in shelter.fees for fee in pair)]):
            what = f"You said {said}, from memory. That fee is nowhere in the second request"
        else:
            what = "The second request had no list of fees"
        return not_yet(
            f"{what}: the server filled in the earlier messages, but not the instructions. "
            "Change the second call so that the model gets them, and run the cell again. The fees will be new."
        )
    for turn, reply, pet, fee in ((first, first_reply, "cat", cat), (second, second_reply, "dog", dog)):
        if old := smuggled(turn, reply, [fee for pair in shelter.fees for fee in pair]):
            return not_yet(f"You said {old}, which is not in that request. Fees change on every run. Run it again.")
        if not mentions(reply.text, fee):
            return not_yet(
                f"A {pet} cost {fee}, and your answer did not say so in digits. "
                "Run the cell again, and read Instructions before each answer."
            )
    stored = sum(count for item, count in zip(second.request.items, second.tokens.by_item, strict=True) if item.stored)
    return passed(
        f"The model had its instructions both times. Of the second request's {second.tokens.total} tokens, "
        f"the server filled in {stored}. They count as input all the same."
    )


def smuggled(turn: Turn, reply: Reply, known: Iterable[object]) -> str:
    """The first known value that is in the reply and was not in the request, or ""."""
    context = _context(turn)
    return next((str(value) for value in known if mentions(reply.text, value) and not mentions(context, value)), "")


def _context(turn: Turn) -> str:
    return "\n".join(item.text for item in turn.request.items)


def _dialogue(turn: Turn) -> list[tuple[str, str]]:
    return [(item.role, item.text) for item in turn.request.items if item.part != "instructions"]


def _about(play: Play, pet: str) -> tuple[Turn, Reply] | None:
    """The latest answered turn whose last message is about this pet."""
    for turn, reply in reversed(play.answered):
        if any(mentions(text, pet) for _, text in _dialogue(turn)[-1:]):
            return turn, reply
    return None
