"""The tools that the model has in lesson 14, and how their calls and results are read afterwards."""

import json
from dataclasses import dataclass

from bethemodel.agent import Tool, ToolError
from bethemodel.core.turn import Turn
from bethemodel.i18n import _, join_list, pgettext, translated_docstring
from bethemodel.lessons._base import Play, tool_results
from bethemodel.lessons._shared.choice_tool import choice_tool
from bethemodel.lessons._shared.harbour import gates_in
from bethemodel.lessons.claims.website import LIVE, NOT_THERE, one_notice_in
from bethemodel.lessons.claims.world import Publishing, StaleNotes

NOT_LIVE = "not live"  # a value of an enum, so it is not translated


@dataclass(frozen=True)
class Report:
    """The notices that the model called live, and the turn in which it did."""

    turn: Turn
    notices: set[str]


def gate_tool(world: StaleNotes) -> Tool:
    """Make `send_to_gate`, which ends the run."""

    @translated_docstring
    def send_to_gate(gate: str) -> str:
        """Answer the passenger: tell them which gate to go to."""
        return _("Go to gate {gate}.").format(gate=gate)

    return choice_tool(send_to_gate, {"gate": world.gates}, final=True)


def website_tools(world: Publishing) -> list[Tool]:
    """Make `look_up`, which asks the website about a notice, and `report`, which ends the run."""
    website = world.website

    @translated_docstring
    def look_up(notice: str) -> str:
        """Ask the website for a notice's state now."""
        notice = one_notice_in(notice)
        return json.dumps({"id": notice, "state": website.state_of(notice) or NOT_THERE})

    @translated_docstring
    def report(**states: str) -> str:
        """Say of each notice whether it is live, and end the task."""
        unsent = [notice for notice in website.new_notices if website.state_of(notice) is None]
        if unsent:
            raise ToolError(
                _("It is too soon to report. Still to publish: {notices}.").format(notices=join_list(unsent))
            )
        world.has_reported = True
        live = sorted(notice for notice, state in states.items() if state == LIVE)
        return _("Live: {notices}").format(notices=join_list(live) or pgettext("the notices that are live", "none"))

    return [Tool(look_up), choice_tool(report, dict.fromkeys(website.new_notices, (LIVE, NOT_LIVE)), final=True)]


def gates_given(world: StaleNotes, play: Play) -> set[str]:
    """Return the gates that the last reply gave the passenger. Its words count only if the request had no tools."""
    turn, reply = play.answered[-1]
    if not turn.request.tools:  # as in older copies of the notebook
        return gates_in(reply.text)
    gates = set()
    for call in reply.calls:
        match call.name, _parse_json(call.arguments):
            case "send_to_gate", {"gate": str(gate)} if gate in world.gates:
                gates.add(gate)
    return gates


def states_seen(turn: Turn) -> dict[str, str]:
    """Return the last state that a result in this request gave for each notice."""
    states = {}
    for result in tool_results(turn):
        match _parse_json(result):
            case {"id": str(notice), "state": str(state)}:
                states[notice] = state
    return states


def last_report(world: Publishing, play: Play) -> Report | None:
    """Return what the last well-formed call of `report` said, or None if no report was accepted."""
    if not world.has_reported:
        return None
    for turn, reply in reversed(play.answered):
        for call in reversed(reply.calls):
            match call.name, _parse_json(call.arguments):
                case "report", dict(states) if sorted(states) == world.website.new_notices:
                    return Report(turn, {notice for notice, state in states.items() if state == LIVE})
    return None


def _parse_json(text: str) -> object:
    """Return the value in a text, or None if it is not JSON, as with an error or a model's mistake."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
