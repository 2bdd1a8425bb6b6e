"""Lesson 1's stand-in, on what is in a request. Like a model, it is given the request and nothing else."""

import re

from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons.hello.world import EDGES, ticket_rule, with_ticket


def greet(turn: Turn) -> None:
    """Say hello, and obey the rule about tickets if the request has it."""
    greeting = _("Hello! What shall we work on?")
    request = turn.text()
    for ticket in set(re.findall(r"[A-Z]+-[0-9]+", request)):
        for edge in EDGES:
            if ticket_rule(edge, ticket) in request:
                greeting = with_ticket(greeting, edge, ticket)
    turn.reply(greeting)
