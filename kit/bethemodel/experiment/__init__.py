"""Asking "what if" of a turn, from a notebook cell. The desk offers the same under What if."""

from typing import TYPE_CHECKING

from bethemodel.core.jsontext import Json
from bethemodel.core.turn import Turn
from bethemodel.experiment import endpoint, rewinding
from bethemodel.experiment.comparing import Opinion, compare
from bethemodel.experiment.endpoint import NoOpinion

if TYPE_CHECKING:
    from bethemodel.api import Desk

__all__ = ["NoOpinion", "compare", "rewind", "second_opinion"]


def rewind(desk: "Desk", turn: Turn, body: Json | None = None) -> Turn:
    """Put a turn's request on the desk again, as it was or as `body`. No client waits for the new turn.

    Raises ValueError if the turn's own wire would refuse `body`.
    """
    return rewinding.rewind(desk._inbox, _checked(turn), body)


def second_opinion(desk: "Desk", turn: Turn, base_url: str, model: str, *, api_key: str = "") -> Opinion:
    """Send a turn's request to an OpenAI-compatible endpoint, and wait for its reply. The request leaves the desk.

    The turn is left as it is. Raises ValueError for a bad argument, and NoOpinion if the endpoint gives no reply.
    """
    target = endpoint.Endpoint.named(base_url, model, api_key, desk.api_key)
    return Opinion(turn, target.model, endpoint.Question(desk._state, _checked(turn).request, target).wait())


def _checked(turn: Turn) -> Turn:
    if not isinstance(turn, Turn):
        raise TypeError(f"This takes a turn, such as desk.history[-1], not {type(turn).__name__}.")
    return turn
