"""What an agent put in its first request that its user never typed.

Each thing is found by a value that the project holds, and never by an agent's own wording.
"""

from collections.abc import Sequence
from datetime import UTC, datetime

from bethemodel.connect import practice
from bethemodel.core.request import Request
from bethemodel.core.turn import Turn, internal
from bethemodel.i18n import _, join_list
from bethemodel.lessons._base import Note
from bethemodel.lessons.real_agent.world import is_on_task

_DATE_FORMATS = ("%Y-%m-%d", "%Y/%m/%d", "%b %d %Y")


def list_additions(project: practice.Project, turns: Sequence[Turn]) -> Note:
    """Say where the first request for the task held each of some facts, and count the requests that were not for it."""
    first = next(turn for turn in turns if is_on_task(turn))
    arrived = datetime.fromtimestamp(internal(first).arrived, UTC)
    dates = [moment.strftime(form) for moment in (arrived, arrived.astimezone()) for form in _DATE_FORMATS]
    spellings_by_fact = {
        _("The house rules in AGENTS.md"): [project.key],
        _("Today's date"): dates,
        _("The project's folder"): [project.folder.name],
        _("The names of its files"): [f"test_{project.module}"],
        _("The code in them"): [project.wrong],
    }
    lines = [_("This is where the first request for the task held each fact.")]
    lines += [
        _("{fact}: {places}").format(fact=fact, places=_find_places(first.request, spellings))
        for fact, spellings in spellings_by_fact.items()
    ]
    side_requests = sum(not is_on_task(turn) for turn in turns)
    lines.append(_("Side requests, such as for a title: {count}").format(count=side_requests))
    figures = {"side_requests": side_requests}
    return Note(_("Sent unasked."), "\n".join(lines), figures)


def _find_places(request: Request, spellings: Sequence[str]) -> str:
    """Name the parts of a request that hold any of these spellings of a fact."""
    parts = {item.part for item in request.items if any(text and text in item.text for text in spellings)}
    places = []
    if "instructions" in parts:
        places.append(_("in the instructions"))
    if "messages" in parts:
        places.append(_("in a message from the user"))
    return join_list(places) or _("not found")
