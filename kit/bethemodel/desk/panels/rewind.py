"""Rewind: put a request on the desk again, edited or not, and compare the two turns."""

from bethemodel.core.json_text import Json, parse_json, pretty_json
from bethemodel.core.request import Request
from bethemodel.core.turn import InternalTurn
from bethemodel.desk.draft import UserError
from bethemodel.desk.resources import TEMPLATES
from bethemodel.desk.state import DeskState
from bethemodel.experiment import compare, editing, rewinding

PAGE_OF_ITEMS = 20


def _request(state: DeskState, turn: int) -> Request:
    return rewinding.self_contained(state.turn(turn).request)


def _panel(state: DeskState, turn: int) -> str:
    found = state.turn(turn)
    rewinds = [other for other in state.inbox.turns() if other.rewind_of is found]
    return TEMPLATES.macro("rewind.html", "panel", found, found.rewind_of, rewinds, _request(state, turn))


def _items(state: DeskState, turn: int, start: int = 0) -> str:
    """Latest first, since that is the end that people change."""
    items = list(enumerate(_request(state, turn).items))[::-1]
    return TEMPLATES.macro("rewind.html", "items", turn, items[start : start + PAGE_OF_ITEMS], start, len(items))


def _editor(state: DeskState, turn: int, index: int) -> str:
    item = _request(state, turn).items[index]
    return TEMPLATES.macro("rewind.html", "editor", index, item, editing.editable(item))


def _raw(state: DeskState, turn: int) -> str:
    return TEMPLATES.macro("rewind.html", "raw", pretty_json(_request(state, turn).body))


def _rewind(state: DeskState, message: Json) -> Json:
    turn = state.turn(message.get("turn"))
    try:
        again = rewinding.rewind(state.inbox, turn, _edit(turn, message["fields"]))
    except ValueError as error:
        raise UserError(f"{error} Your edit is still here.") from None
    return {"html": TEMPLATES.macro("rewind.html", "done", again), "select": again.number}


def _edit(turn: InternalTurn, fields: Json) -> Json | None:
    if "json" in fields:
        try:
            body: Json = parse_json(fields["json"])
        except ValueError as error:
            raise ValueError(f"This is not valid JSON: {error}.") from None
        if not isinstance(body, dict):
            raise ValueError("The request must be a JSON object.")
        return body
    if "index" not in fields:
        return None
    request, index = rewinding.self_contained(turn.request), int(fields["index"])
    if not 0 <= index < len(request.items):
        raise ValueError(f"This request has no item {index}.")
    return (
        editing.without_item(request, index)
        if "drop" in fields
        else editing.with_item_text(request, index, fields["text"])
    )


def _compare(state: DeskState, message: Json) -> Json:
    """The browser asks again until both turns are answered, and is sent a new picture only when one has changed."""
    fields = message["fields"]
    again = state.turn(int(fields["rewind"]))
    if (original := again.rewind_of) is None:
        raise UserError(f"Turn {again.number} is not a rewind.")
    states = [original.state, again.state]
    result: Json = {} if fields.get("seen") == states else {"html": compare(original.public, again.public).html}
    return result | ({"again": {"rewind": again.number, "seen": states}} if "waiting" in states else {})


FRAGMENTS = {"panel": _panel, "items": _items, "editor": _editor, "raw": _raw}
ACTIONS = {"rewind": _rewind, "compare": _compare}
