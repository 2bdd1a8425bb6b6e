"""Lesson 1's stand-in, on what is in a request. Like a model, it is given the request and nothing else."""

import re

from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._base import given_text
from bethemodel.lessons.hello.world import good_greeting, tickets_in, with_ticket


def greet(turn: Turn) -> None:
    """Greet the user by any login in the request. Put any current ticket where the earlier replies have theirs."""
    instructions = given_text(turn)
    login = re.search(r"[a-z]+[0-9]+", instructions)
    greeting = good_greeting(login[0]) if login else _("Hello!")
    if tickets := tickets_in(instructions):
        replies = [item.text for item in turn.request.items if item.role == "assistant"]
        comes_first = any(reply.startswith(tuple(tickets_in(reply))) for reply in replies)
        greeting = with_ticket(greeting, "start" if comes_first else "end", tickets[0])
    turn.reply(greeting)
