"""Answering an agent's request for a conversation's title, so that the learner need not."""

import contextlib

from bethemodel.core.json_text import compact_json
from bethemodel.core.turn import InternalTurn, TurnClosed


def answer_title(turn: InternalTurn) -> None:
    # Agents bury the user's words in their own prompt, so no title is guessed from it.
    title = "Be the Model"
    with contextlib.suppress(TurnClosed):
        turn.public.reply(title if turn.request.output_schema is None else compact_json({"title": title}))
