"""Asking "what if" of a turn, from a notebook cell. The desk offers the same under What if."""

from bethemodel.core.inbox import HasInbox
from bethemodel.core.json_text import Json
from bethemodel.core.turn import Turn, internal
from bethemodel.experiment import rewinding
from bethemodel.experiment.chat_client import NoOpinion
from bethemodel.experiment.comparing import Opinion, compare
from bethemodel.experiment.endpoint import Endpoint, PendingOpinion, RunningDesk

__all__ = ["NoOpinion", "compare", "rewind", "second_opinion"]


def rewind(desk: HasInbox, turn: Turn, body: Json | None = None) -> Turn:
    """Put a turn's request on the desk again, as it was or as `body`. No client waits for the new turn.

    Raises ValueError if the turn's own wire would refuse `body`.
    """
    return rewinding.rewind(desk.inbox, internal(turn), body).public


def second_opinion(desk: RunningDesk, turn: Turn, base_url: str, model: str, *, api_key: str = "") -> Opinion:
    """Send a turn's request to an OpenAI-compatible endpoint, and wait for its reply. The request leaves the desk.

    The turn is left as it is. Raises ValueError for a bad argument, and NoOpinion if the endpoint gives no reply.
    """
    endpoint = Endpoint.from_input(base_url, model, api_key, desk.api_key)
    asked = internal(turn)
    reply = PendingOpinion(desk, asked.request, endpoint).wait()
    return Opinion(asked, endpoint.model, reply)
