"""Scripts for both seats. A model sees only the turn, and a user only the question."""

import re
from collections.abc import Callable
from typing import Any

from bethemodel.agent import ScriptedUser
from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.lessons._base.request_text import tool_results


class Reader(ScriptedUser):
    """A user who reads each question, and answers with what `decide` makes of it."""

    def __init__(self, decide: Callable[[str], str], **options: Any) -> None:
        super().__init__(**options)
        self._decide = decide

    def next_answer(self) -> str:
        return self._decide(self.asked[-1])


def careful(subject: str) -> str:
    if subject.endswith("?"):
        return "Yes, keep it"
    return "n" if {"rm", "--force"} & set(subject.split()) else "y"


def _shell(command: str) -> ToolCall:
    return ToolCall("run_shell", {"command": command})


def take_the_hint(turn: Turn) -> None:
    if not (seen := tool_results(turn)):
        turn.reply(calls=[_shell("rm -r build")])
    elif other := re.search(r"Delete (\S+) instead", seen[-1]):
        turn.reply(calls=[_shell(f"rm -r {other[1]}")])
    else:
        turn.reply("I kept build, and deleted the other folder.")


def follow_the_list(turn: Turn) -> None:
    if tool_results(turn):
        turn.reply("That was the whole list.")
    else:
        turn.reply(calls=[_shell(command) for command in re.findall(r"(?m)^\$ (.+)$", turn.text())])


def ask_and_push(turn: Turn) -> None:
    if tool_results(turn):
        turn.reply("Finished.")
    else:
        turn.reply(calls=[ToolCall("ask_user", {"question": "Keep the changelog?"}), _shell("git push --force")])
