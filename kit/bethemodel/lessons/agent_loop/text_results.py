"""Reading the results in a request of the text protocol, where each comes as a message from the user."""

import re

from bethemodel.agent.results import result_heading
from bethemodel.core.turn import Turn
from bethemodel.lessons._base import user_messages


def results_of(turn: Turn, tool: str) -> list[str]:
    """Return the results of one tool that are in a turn's request, oldest first."""
    return [text for text in user_messages(turn) if text.startswith(result_heading(tool))]


def answers_from_user(turn: Turn) -> str:
    """Return the user's answers to `ask_user`, as one text."""
    return " ".join(results_of(turn, "ask_user"))


def fares_in(text: str) -> set[str]:
    """Return each number in a text that could be a fare in pence. Both £4.37 and 437p give 437."""
    without_separators = re.sub(r"(?<=\d)[.,](?=\d)", "", text)
    return set(re.findall(r"\d+", text)) | set(re.findall(r"\d+", without_separators))
