"""Answering an agent's request for a conversation's title, so that the learner need not."""

import contextlib

from bethemodel.core.json_text import compact_json
from bethemodel.core.reply import Reply
from bethemodel.core.turn import InternalTurn, TurnClosed

# Agents bury the user's words in their own prompt, so no title is guessed from it.
_TITLE = "Be the Model"


def answer_title(turn: InternalTurn) -> None:
    """Reply with a fixed title, as JSON if the request has an output schema."""
    text = _TITLE if turn.request.output_schema is None else compact_json({"title": _TITLE})
    with contextlib.suppress(TurnClosed):
        turn.finish(Reply(text))
