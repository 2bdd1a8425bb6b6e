"""The Rewind panel: put a request on the desk again, edited or not, and compare the two turns."""

from typing import NamedTuple

from pydantic import BaseModel, Field, NonNegativeInt

from bethemodel.core.json_text import Json, parse_json, pretty_json
from bethemodel.core.request import Request
from bethemodel.core.turn import InternalTurn, State
from bethemodel.desk.errors import UserError
from bethemodel.desk.messages import Action, FormResult, Panel, element_at
from bethemodel.desk.resources import TEMPLATES
from bethemodel.desk.state import DeskState
from bethemodel.experiment import compare, editing, rewinding
from bethemodel.i18n import N_, _

ITEMS_PER_PAGE = 20


class RewindPanel(Action):
    """The ways to rewind a turn, and a button to compare it with each rewind that it has."""

    turn: int

    def perform(self, state: DeskState) -> str:
        turn = state.turn(self.turn)
        rewinds = [other for other in state.inbox.turns() if other.rewind_of is turn]
        return TEMPLATES.macro("rewind.html", "panel", turn, rewinds, _editable_request(turn))


class ItemList(Action):
    """A page of the items that can be edited. The latest come first, since that is the end that people change."""

    turn: int
    start: NonNegativeInt = 0

    def perform(self, state: DeskState) -> str:
        indexed_items = list(enumerate(_editable_request(state.turn(self.turn)).items))
        indexed_items.reverse()
        page = indexed_items[self.start : self.start + ITEMS_PER_PAGE]
        return TEMPLATES.macro("rewind.html", "items", self.turn, page, self.start, len(indexed_items))


class ItemEditor(Action):
    """The form that changes or drops one item."""

    turn: int
    index: int

    def perform(self, state: DeskState) -> str:
        item = element_at(_editable_request(state.turn(self.turn)).items, self.index)
        return TEMPLATES.macro("rewind.html", "item_editor", self.index, item, editing.is_editable(item))


class JsonEditor(Action):
    """The form that edits the whole request as JSON."""

    turn: int

    def perform(self, state: DeskState) -> str:
        body = _editable_request(state.turn(self.turn)).body
        return TEMPLATES.macro("rewind.html", "json_editor", pretty_json(body))


class EditFields(BaseModel):
    """An edit: new JSON for the whole request, or new `text` for the item at `index`, or to `drop` that item."""

    json_text: str | None = Field(default=None, alias="json")
    index: int | None = None
    text: str | None = None
    drop: str | None = None  # a button's value, which is there only if it was pressed


class Rewind(Action):
    """Put a turn's request on the desk again, with the edit in the form if there is one."""

    turn: int
    fields: EditFields

    def perform(self, state: DeskState) -> FormResult:
        turn = state.turn(self.turn)
        try:
            rewound = rewinding.rewind(state.inbox, turn, _edited_body(turn, self.fields))
        except (UserError, ValueError) as error:
            raise UserError(_("{problem} Your edit is still here.").format(problem=error)) from None
        return {"html": TEMPLATES.macro("rewind.html", "confirmation", rewound), "select": rewound.number}


class TurnStates(NamedTuple):
    """The states of the two turns in a comparison. The browser sends back the ones that it last saw."""

    original: State
    rewound: State


class CompareFields(BaseModel):
    """The form that compares a rewind with its original."""

    rewind: int  # a turn's number
    seen: TurnStates | None = None


class Compare(Action):
    """Show a rewind beside its original. The browser asks again until both have ended, and is sent only changes."""

    fields: CompareFields

    def perform(self, state: DeskState) -> FormResult:
        rewound = state.turn(self.fields.rewind)
        original = rewound.rewind_of
        if original is None:
            raise UserError(_("Turn {number} is not a rewind.").format(number=rewound.number))
        states = TurnStates(original.state, rewound.state)
        result: FormResult = {}
        if states != self.fields.seen:
            result["html"] = compare(original.public, rewound.public).html
        if "waiting" in states:
            result["again"] = {"rewind": rewound.number, "seen": states}
        return result


def _editable_request(turn: InternalTurn) -> Request:
    """Return a turn's request with the history that the server filled in written out, so that it can be edited."""
    return rewinding.self_contained(turn.request)


def _edited_body(turn: InternalTurn, edit: EditFields) -> Json | None:
    """Return the request's JSON after an edit, or None if the form holds no edit."""
    if edit.json_text is not None:
        return _parse_body(edit.json_text)
    if edit.index is None:
        return None
    request = _editable_request(turn)
    element_at(request.items, edit.index)  # only to check the index
    if edit.drop is not None:
        return editing.without_item(request, edit.index)
    if edit.text is None:
        raise UserError(_("This edit has neither new text nor a request to drop the item."))
    return editing.with_item_text(request, edit.index, edit.text)


def _parse_body(text: str) -> Json:
    try:
        body = parse_json(text)
    except ValueError as error:
        raise UserError(_("This is not valid JSON: {error}.").format(error=error)) from None
    if not isinstance(body, dict):
        raise UserError(_("The request must be a JSON object."))
    return body


PANEL = Panel(
    "rewind",
    title=N_("Rewind"),
    summary=N_("Edit this request, or answer it differently"),
    is_fresh=True,
    fragments={"panel": RewindPanel, "items": ItemList, "editor": ItemEditor, "raw": JsonEditor},
    actions={"rewind": Rewind, "compare": Compare},
)
