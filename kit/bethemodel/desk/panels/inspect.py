"""The Inspect tab: the views of `bethemodel.see`, each in a fold."""

from pydantic import BaseModel

from bethemodel import see
from bethemodel.core.conversation import related_turns
from bethemodel.core.turn import Turn
from bethemodel.desk.messages import Action, FormResult, Panel
from bethemodel.desk.resources import TEMPLATES
from bethemodel.desk.state import DeskState


class InspectTab(Action):
    """The list of folds. The one for workers is there only if the conversation has any."""

    turn: int

    def perform(self, state: DeskState) -> str:
        turn = state.turn(self.turn)
        has_workers = any(related.parent for related in related_turns(state.inbox.turns(), turn))
        return TEMPLATES.render("inspect.html", turn=turn, has_workers=has_workers)


class Changes(Action):
    """What changed since the turn before."""

    turn: int

    def perform(self, state: DeskState) -> str:
        return see.changes(state.turn(self.turn).public).html


class ContextWindow(Action):
    """How the context window filled, turn by turn."""

    turn: int

    def perform(self, state: DeskState) -> str:
        return see.window(_conversation_up_to(state, self.turn), state.inbox.context_window).html


class ToolCosts(Action):
    """The request's tools, ranked by their tokens."""

    turn: int

    def perform(self, state: DeskState) -> str:
        return see.tools(state.turn(self.turn).public).html


class Stream(Action):
    """The request as the one stream of text that a model gets."""

    turn: int

    def perform(self, state: DeskState) -> str:
        return see.stream(state.turn(self.turn).public).html


class Timeline(Action):
    """Who did what in the conversation so far."""

    turn: int

    def perform(self, state: DeskState) -> str:
        return see.timeline(_conversation_up_to(state, self.turn)).html


class WorkerTree(Action):
    """Which agent delegated to which."""

    turn: int

    def perform(self, state: DeskState) -> str:
        turns = related_turns(state.inbox.turns(), state.turn(self.turn))
        return see.tree([turn.public for turn in turns]).html


class Wires(Action):
    """The turn in each API format."""

    turn: int

    def perform(self, state: DeskState) -> str:
        return see.wires(state.turn(self.turn).public).html


class TextFields(BaseModel):
    """A form with one box of text."""

    text: str = ""


class Search(Action):
    """Find a text in the request."""

    turn: int
    fields: TextFields

    def perform(self, state: DeskState) -> FormResult:
        if not self.fields.text:
            return {"html": ""}
        return {"html": see.search(state.turn(self.turn).public, self.fields.text).html}


class TokenChips(Action):
    """Show how a text is cut into tokens."""

    fields: TextFields

    def perform(self, state: DeskState) -> FormResult:
        if not self.fields.text:
            return {"html": ""}
        return {"html": see.chips(self.fields.text).html}


def _conversation_up_to(state: DeskState, number: int) -> list[Turn]:
    """Return a turn and the earlier ones of its conversation. Requests for a title have a context of their own."""
    last = state.turn(number)
    earlier = [
        turn.public
        for turn in state.inbox.turns()[: last.number - 1]
        if turn.conversation == last.conversation and turn.request.purpose != "title"
    ]
    return [*earlier, last.public]


PANEL = Panel(
    "inspect",
    fragments={
        "menu": InspectTab,
        "changes": Changes,
        "window": ContextWindow,
        "tools": ToolCosts,
        "stream": Stream,
        "timeline": Timeline,
        "tree": WorkerTree,
        "wires": Wires,
    },
    actions={"search": Search, "chips": TokenChips},
)
