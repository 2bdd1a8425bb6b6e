"""Lesson 4's stand-ins. They have no memory, so they never use anything that was not in the request."""

import itertools

from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._shared.ferries import numbers
from bethemodel.lessons.stateless_history.chats import asks_about
from bethemodel.lessons.stateless_history.pets import stand_in_names
from bethemodel.lessons.stateless_history.world import Fees


def name_a_pet(turn: Turn) -> None:
    """Give the pet the name that the stand-in always gives to its kind."""
    names = [name for kind, name in stand_in_names().items() if asks_about(turn, kind)]
    turn.reply(names[0] if names else "Rex")


def read_the_name(turn: Turn) -> None:
    """Repeat the model's last reply in the request, or admit that there is none."""
    replies = _earlier_replies(turn)
    turn.reply(replies[-1] if replies else _("I can't tell."))


def read_the_fee(turn: Turn) -> None:
    """Give the cat's fee to a chat's first question, and the dog's to a later one, if the request has the fees."""
    fees = _fees_in(turn.text())
    if fees is None:
        turn.reply(_("I can't tell."))
    elif _earlier_replies(turn):
        turn.reply(str(fees.dog))
    else:
        turn.reply(str(fees.cat))


def _earlier_replies(turn: Turn) -> list[str]:
    return [item.text for item in turn.request.items if item.role == "assistant"]


def _fees_in(request: str) -> Fees | None:
    """Return the fees whose rules are in a request. Each pair of its numbers is tried, so no words are read."""
    for cat, dog in itertools.permutations(numbers(request), 2):
        fees = Fees(cat, dog)
        if fees.as_rules() in request:
            return fees
    return None
