"""Reading a play as several chats, each about one pet."""

from collections.abc import Iterable

from bethemodel.core.reply import Reply
from bethemodel.core.turn import Turn
from bethemodel.lessons._base import Play, contains_value
from bethemodel.lessons.stateless_history.pets import name_in

Message = dict[str, str]  # with the keys "role" and "content"


def messages_of(turn: Turn) -> list[Message]:
    """Return a request's messages without its instructions, in the same shape for every wire."""
    return [{"role": item.role, "content": item.text} for item in turn.request.items if item.part != "instructions"]


def instructions_of(turn: Turn) -> str:
    """Return a request's instructions as one text."""
    return " ".join(item.text for item in turn.request.items if item.part == "instructions")


def asks_about(turn: Turn, pet: str) -> bool:
    """Say whether a request's last message is about this kind of pet."""
    messages = messages_of(turn)
    return bool(messages) and contains_value(messages[-1]["content"], pet)


def latest_answer_about(play: Play, pet: str) -> tuple[Turn, Reply] | None:
    """Return the latest answered turn that asks about this kind of pet, with its reply."""
    for turn, reply in reversed(play.answered):
        if asks_about(turn, pet):
            return turn, reply
    return None


def naming_replies(play: Play, pets: Iterable[str]) -> dict[str, str]:
    """Return the reply that named each pet. A pet that got no name is left out."""
    replies = {}
    for pet in pets:
        answer = latest_answer_about(play, pet)
        if answer is None:
            continue
        _turn, reply = answer
        if name_in(reply.text):
            replies[pet] = reply.text
    return replies
