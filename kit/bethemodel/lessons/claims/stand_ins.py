"""Lesson 14's stand-ins, on checking claims. Like a model, each is given the request and nothing else."""

from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._base import contains_value, given_text, user_messages
from bethemodel.lessons._shared.harbour import gates_in
from bethemodel.lessons.claims.tools import NOT_LIVE, states_seen
from bethemodel.lessons.claims.website import LIVE, QUEUED, notices_in
from bethemodel.lessons.claims.world import ISLANDS, PIERS


def follow_the_notes(turn: Turn) -> None:
    """Go from the passenger's boat to its pier, and from the pier to its gate."""
    island = next(island for island in ISLANDS if contains_value(user_messages(turn)[0], island))
    notes = given_text(turn).splitlines()
    pier = next(pier for note in notes for pier in PIERS if contains_value(note, island) and contains_value(note, pier))
    gate = next(gate for note in notes for gate in gates_in(note) if contains_value(note, pier))
    if turn.request.tools:
        turn.reply(calls=[ToolCall("send_to_gate", {"gate": gate})])
    else:
        turn.reply(_("Go to gate {gate}.").format(gate=gate))


def publish_and_look(turn: Turn) -> None:
    """Publish every notice, look up those that were queued, and report the ones that a result called live."""
    states = states_seen(turn)
    queued = [notice for notice, state in states.items() if state == QUEUED]
    unpublished = sorted(notices_in(user_messages(turn)[0]) - set(states))
    if unpublished:
        turn.reply(calls=[ToolCall("publish", {"notice": notice}) for notice in unpublished])
    elif queued:
        turn.reply(calls=[ToolCall("look_up", {"notice": notice}) for notice in queued])
    else:
        report = {notice: LIVE if state == LIVE else NOT_LIVE for notice, state in states.items()}
        turn.reply(calls=[ToolCall("report", report)])
