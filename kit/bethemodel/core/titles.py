"""Answering an agent's request for a conversation's title, so that the learner need not."""

import contextlib

from bethemodel.core.jsontext import compact
from bethemodel.core.turn import Turn, TurnClosed


def answer_title(turn: Turn) -> None:
    # Agents bury the user's words in their own prompt, so no title is guessed from it.
    title = "Be the Model"
    with contextlib.suppress(TurnClosed):
        turn.reply(title if turn.request.output_schema is None else compact({"title": title}))
