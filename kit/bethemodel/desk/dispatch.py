"""From a browser's message to its action, and back to an answer.

Messages that come through Jupyter's proxy, the desk's port and the widget's channel all end here. This module loads
pydantic and every panel, so the server and the widget import it when the first message arrives.
"""

import logging
from collections.abc import Callable
from typing import TypeVar

from bethemodel.core.json_text import Json
from bethemodel.core.turn import TurnClosed
from bethemodel.desk import actions, fragments
from bethemodel.desk.errors import UserError
from bethemodel.desk.messages import Action, validate
from bethemodel.desk.panels import PANELS
from bethemodel.desk.state import DeskState
from bethemodel.i18n import _

log = logging.getLogger("bethemodel")

SomeAction = TypeVar("SomeAction", bound=Action)

# {"action": NAME, ...} names an action, and {"action": "fragment", "view": {"view": NAME, ...}} names a fragment.
ACTIONS = actions.ACTIONS | {f"{panel.name}.{key}": action for panel in PANELS for key, action in panel.actions.items()}
FRAGMENTS = fragments.FRAGMENTS | {
    f"{panel.name}.{key}": fragment for panel in PANELS for key, fragment in panel.fragments.items()
}


def perform(state: DeskState, message: Json) -> Json:
    """Do what a message asks of a desk. The answer has a `result`, or an `error` to show to the learner."""

    def find_and_perform() -> object:
        action_class = find_action_class(message)
        if action_class is None:
            raise UserError(_("The desk has nothing called {name!r}.").format(name=_requested_name(message)))
        return parse(message, action_class).perform(state)

    return answer_from(find_and_perform)


def find_action_class(message: Json) -> type[Action] | None:
    """Return the class of the action or fragment that a message names, or None if there is none."""
    known = FRAGMENTS if _is_fragment(message) else ACTIONS
    return known.get(_requested_name(message))


def parse(message: Json, action_class: type[SomeAction]) -> SomeAction:
    """Return a message as a typed action. Raises UserError if it is malformed."""
    return validate(message["view"] if _is_fragment(message) else message, action_class)


def answer_from(function: Callable[[], object]) -> Json:
    """Call a function, and wrap its result or its error as an answer for the browser."""
    try:
        return {"result": function()}
    except (UserError, TurnClosed) as error:
        return {"error": str(error)}
    except Exception as error:
        log.exception("An action at the desk failed")
        message = _("Be the Model hit a fault of its own, and your text is still here: {error!r}")
        return {"error": message.format(error=error)}


def _is_fragment(message: Json) -> bool:
    return message.get("action") == "fragment" and isinstance(message.get("view"), dict)


def _requested_name(message: Json) -> str:
    return str(message["view"].get("view") if _is_fragment(message) else message.get("action"))
