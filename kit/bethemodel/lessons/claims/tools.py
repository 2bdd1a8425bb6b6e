"""The tools that the model has while it publishes, and how their calls and results are read afterwards."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from bethemodel.agent import Tool
from bethemodel.core.turn import Turn
from bethemodel.i18n import N_, _, translated_docstring
from bethemodel.lessons._base import Play, tool_results
from bethemodel.lessons.claims.website import NOT_THERE, notices_in


@dataclass(frozen=True)
class Report:
    """The notices that the model called live, and the turn in which it did."""

    turn: Turn
    notices: set[str]


def website_tools(ask_site: Callable[[str], str | None]) -> list[Tool]:
    """Make `look_up`, which asks the website about a notice, and `report`, which ends the run."""

    @translated_docstring
    def look_up(notice: str) -> str:
        """Ask the website for a notice's state now."""
        notice = notice.strip().upper()
        return json.dumps({"id": notice, "state": ask_site(notice) or NOT_THERE})

    @translated_docstring
    def report(live: Annotated[str, N_("The notices that are live, with spaces between.")]) -> str:
        """End the task."""
        return _("Live: {notices}").format(notices=live)

    return [Tool(look_up), Tool(report, final=True)]


def states_seen(turn: Turn) -> dict[str, str]:
    """Return the last state that a result in this request gave for each notice."""
    states = {}
    for result in tool_results(turn):
        match _parse_json(result):
            case {"id": str(notice), "state": str(state)}:
                states[notice] = state
    return states


def last_report(play: Play) -> Report | None:
    """Return what the last well-formed call of `report` said, or None if there was no such call."""
    for turn, reply in reversed(play.answered):
        for call in reversed(reply.calls):
            match call.name, _parse_json(call.arguments):
                case "report", {"live": str(live)}:
                    return Report(turn, notices_in(live))
    return None


def _parse_json(text: str) -> object:
    """Return the value in a text, or None if it is not JSON, as with an error or a model's mistake."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
