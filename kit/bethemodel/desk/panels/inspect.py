"""The Inspect tab: the views of `bethemodel.see`, each behind a fold."""

from collections.abc import Callable

from bethemodel import see
from bethemodel.core.conversation import related_turns
from bethemodel.core.json_text import Json
from bethemodel.core.turn import InternalTurn, Turn
from bethemodel.desk.resources import TEMPLATES
from bethemodel.desk.state import DeskState
from bethemodel.render.view import View


def _menu(state: DeskState, turn: int) -> str:
    return TEMPLATES.render(
        "inspect.html", turn=state.turn(turn), has_workers=any(it.parent for it in _family(state, turn))
    )


def _family(state: DeskState, turn: int) -> list[InternalTurn]:
    return related_turns(state.inbox.turns(), state.turn(turn))


def _tree(state: DeskState, turn: int) -> str:
    return see.tree([member.public for member in _family(state, turn)]).html


def _of_turn(view: Callable[[Turn], View]) -> Callable[[DeskState, int], str]:
    return lambda state, turn: view(state.turn(turn).public).html


def _so_far(state: DeskState, number: int) -> list[InternalTurn]:
    """The conversation up to this turn. Requests for a title have a context of their own."""
    last = state.turn(number)
    earlier = state.inbox.turns()[: last.number - 1]
    return [*(t for t in earlier if t.conversation == last.conversation and t.request.purpose != "title"), last]


def _window(state: DeskState, turn: int) -> str:
    return see.window([earlier.public for earlier in _so_far(state, turn)], state.inbox.context_window).html


def _timeline(state: DeskState, turn: int) -> str:
    return see.timeline([earlier.public for earlier in _so_far(state, turn)]).html


def _search(state: DeskState, message: Json) -> Json:
    text = str(message["fields"].get("text", ""))
    return {"html": see.search(state.turn(message.get("turn")).public, text).html if text else ""}


def _chips(state: DeskState, message: Json) -> Json:
    text = str(message["fields"].get("text", ""))
    return {"html": see.chips(text).html if text else ""}


FRAGMENTS: dict[str, Callable[..., str]] = {
    "menu": _menu,
    "changes": _of_turn(see.changes),
    "window": _window,
    "tools": _of_turn(see.tools),
    "stream": _of_turn(see.stream),
    "timeline": _timeline,
    "tree": _tree,
    "wires": _of_turn(see.wires),
}
ACTIONS: dict[str, Callable[[DeskState, Json], object]] = {"search": _search, "chips": _chips}
