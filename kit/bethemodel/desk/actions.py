"""Everything that a learner can do at the desk. Jupyter's proxy, the port and the widget's channel all end here."""

import importlib
import logging
import sys
import threading
from collections.abc import Callable, Mapping
from typing import Any, cast

from bethemodel.core.json_text import Json
from bethemodel.core.reply import Call, Reply
from bethemodel.core.turn import InternalTurn, TurnClosed
from bethemodel.desk import panels, views
from bethemodel.desk.draft import Draft, UserError, after_progress, schema_of
from bethemodel.desk.resources import TEMPLATES
from bethemodel.desk.review import review
from bethemodel.desk.state import DeskState

log = logging.getLogger("bethemodel")

_VALIDATION = "bethemodel.desk.validation"


def perform(state: DeskState, message: Json) -> Json:
    """Do one action. The answer has `result`, or an `error` to show to the learner."""
    try:
        return {"result": _named(str(message.get("action")), ACTIONS, "ACTIONS")(state, message)}
    except (UserError, TurnClosed) as error:
        return {"error": str(error)}
    except Exception as error:
        log.exception("An action at the desk failed")
        return {"error": f"Be the Model hit a fault of its own, and your text is still here: {error!r}"}


def _named(name: str, own: Mapping[str, Callable[..., Any]], table: str) -> Callable[..., Any]:
    """An action or a fragment. One named "panel.name" belongs to that panel, which is imported on first use."""
    panel, _, inner = name.rpartition(".")
    found = getattr(importlib.import_module(f"{panels.__name__}.{panel}"), table) if panel in panels.NAMES else own
    if (function := found.get(inner if panel in panels.NAMES else name)) is None:
        raise UserError(f"The desk has nothing called {name!r}.")
    return cast(Callable[..., Any], function)


def _ping(state: DeskState, message: Json) -> str:
    return "pong"


def _open(state: DeskState, message: Json) -> Json:
    if _VALIDATION not in sys.modules:
        threading.Thread(target=_warm_up, name="bethemodel-warm-up", daemon=True).start()
    return {"shell": views.shell(state), "snapshot": views.snapshot(state)}


def _warm_up() -> None:
    """Do the slow first steps while the learner reads, and not when a request arrives or they press Send."""
    TEMPLATES.precompile("turn.html", "request.html", "outcome.html", "composer.html", "form.html")
    importlib.import_module(_VALIDATION)


def _poll(state: DeskState, message: Json) -> Json | None:
    unchanged = message.get("after") == state.inbox.revision and not state.inbox.closed
    return None if unchanged else views.snapshot(state)


def _pane(state: DeskState, message: Json) -> Json:
    return views.pane(state, state.turn(message.get("turn")))


def _fragment(state: DeskState, message: Json) -> object:
    arguments = dict(message["view"])
    return _named(str(arguments.pop("view")), views.FRAGMENTS, "FRAGMENTS")(state, **arguments)


def _dismiss(state: DeskState, message: Json) -> None:
    state.inbox.report("")


def _titles(state: DeskState, message: Json) -> None:
    state.inbox.answer_titles(bool(message.get("checked", True)))


def _keep(state: DeskState, message: Json) -> tuple[InternalTurn, Draft]:
    turn, draft = state.turn(message.get("turn")), Draft.from_json(message["draft"])
    if turn.outcome is None:
        state.drafts[turn.number] = draft
    return turn, draft


def _save(state: DeskState, message: Json) -> None:
    _keep(state, message)


def _compose(state: DeskState, message: Json) -> str:
    """Change the shape of a draft, and draw its cards again."""
    turn, draft = _keep(state, message)
    request, change, index = turn.request, message.get("change"), message.get("card")
    card = draft.output if index is None else draft.calls[index]
    schema = request.output_schema if index is None else schema_of(request, card)
    if change == "add":
        draft.add_call(request, str(message["name"]))
    elif change == "remove" and index is not None:
        del draft.calls[index]
    elif change == "raw":
        card.to_raw(schema)
    elif change == "form":
        if index is not None and request.tool(card.name) is None:
            raise UserError(f"This request offers no tool named “{card.name}”, so there is no form for it.")
        card.to_form(schema)
    return TEMPLATES.macro("composer.html", "cards", **views.cards(turn, draft))


def _say(state: DeskState, message: Json) -> None:
    turn, draft = _keep(state, message)
    if not draft.text.strip():
        raise UserError("Type the progress text first.")
    turn.public.say(after_progress(turn, draft.text))
    draft.text = ""


def _send(state: DeskState, message: Json) -> Json:
    turn, draft = _keep(state, message)
    text = after_progress(turn, draft.reply_text(turn.request))
    calls = tuple(map(Call.of, draft.tool_calls(turn.request)))
    unchecked = message.get("anyway") or turn.state != "waiting"
    if problems := [] if unchecked else review(turn.request, "".join(turn.progress) + text, calls):
        return {"problems": TEMPLATES.macro("composer.html", "problems", problems)}
    turn.finish(Reply(text, calls))
    state.drafts.pop(turn.number, None)
    return {"snapshot": views.snapshot(state)}


ACTIONS: dict[str, Callable[[DeskState, Json], object]] = {
    "ping": _ping,
    "open": _open,
    "poll": _poll,
    "pane": _pane,
    "fragment": _fragment,
    "dismiss": _dismiss,
    "titles": _titles,
    "save": _save,
    "compose": _compose,
    "say": _say,
    "send": _send,
}
