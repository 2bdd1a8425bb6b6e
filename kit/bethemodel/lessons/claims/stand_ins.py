"""Lesson 14's stand-ins, on checking claims. Like a model, each is given the request and nothing else."""

from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._shared.harbour import gates_in
from bethemodel.lessons.claims.tools import states_seen
from bethemodel.lessons.claims.website import LIVE, QUEUED, notices_in
from bethemodel.lessons.claims.world import ISLANDS, PIERS, boat_note, gate_question, pier_note


def follow_the_notes(turn: Turn) -> None:
    """Go from the passenger's boat to its pier, and from the pier to its gate."""
    request = turn.text()
    island = next(island for island in ISLANDS if gate_question(island) in request)
    pier = next(pier for pier in PIERS if boat_note(island, pier) in request)
    gate = next(gate for gate in gates_in(request) if pier_note(pier, gate) in request)
    turn.reply(_("Go to gate {gate}.").format(gate=gate))


def publish_and_look(turn: Turn) -> None:
    """Publish every notice, look up those that were queued, and report the ones that a result called live."""
    states = states_seen(turn)
    queued = [notice for notice, state in states.items() if state == QUEUED]
    live = [notice for notice, state in states.items() if state == LIVE]
    if not states:
        turn.reply(calls=[ToolCall("publish", {"notice": notice}) for notice in sorted(notices_in(turn.text()))])
    elif queued:
        turn.reply(calls=[ToolCall("look_up", {"notice": notice}) for notice in queued])
    else:
        turn.reply(calls=[ToolCall("report", {"live": " ".join(live)})])
