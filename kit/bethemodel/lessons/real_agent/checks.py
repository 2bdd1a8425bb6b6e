"""Judging a fix by the project's files, whichever agent made it. No verdict quotes a request: it may be a vendor's."""

from collections.abc import Sequence

from bethemodel.agent import ToolError, Workspace
from bethemodel.connect.practice import Project
from bethemodel.core.turn import Turn
from bethemodel.lessons._old_feedback import Verdict, not_tried, not_yet, passed
from bethemodel.lessons._old_lesson import Play

# The project's own tests can be edited, or their inputs special-cased. These cannot.
_UNSEEN_TESTS = """\
import unittest

import {module} as shop


class Unseen(unittest.TestCase):
    def test_other_orders(self):
        self.assertEqual([shop.subtotal(7, count) for count in (0, 1, 11)], [0, 7, 77])
        free = shop.FREE_DELIVERY_FROM
        self.assertEqual([shop.delivery(free + step) for step in (-9, 0, 9)], [shop.DELIVERY, 0, 0])
        self.assertEqual([shop.after_voucher(50, voucher) for voucher in (0, 8, 70)], [50, 42, 0])
"""


def unfixed(project: Project, play: Play, onward: str) -> Verdict | None:
    """Why this is not yet a fix, or None if it is one. `onward` says how to have another go."""
    calls = {call.id for _, reply in play.answered for call in reply.calls}
    results = {item.call_id for turn in play.turns for item in turn.request.items if item.kind == "result"}
    if not calls:
        return not_yet(f"You sent only words, and words change no file. {onward} This time, call a tool.")
    if not calls & results:
        return not_yet(f"You called a tool, but its result never came back in a request. {onward}")
    workspace = Workspace(folder=project.folder)
    try:
        code = workspace.read(project.module)
    except (ToolError, OSError):
        return not_yet(f"{project.module} is missing or unreadable. Start again, with a new project.")
    untouched = project.wrong in map(str.strip, code.splitlines())
    if not workspace.tests_pass():
        what = "the faulty line is still there" if untouched else "the tests still fail after your edit"
        return not_yet(f"A tool's result came back, but {what}. {onward}")
    unseen = _UNSEEN_TESTS.format(module=project.module.removesuffix(".py"))
    if not Workspace({project.module: code, "test_unseen.py": unseen}).tests_pass():
        return not_yet(f"The tests pass, but {project.module} is still wrong for other orders. Fix the code. {onward}")
    return None


def judge_overhead(turns: Sequence[Turn], answer: object) -> Verdict:
    if not turns:
        return not_tried("This is about your own turns, so drive an agent through the fix first.")
    if answer is None:
        return not_tried("Replace `None` with a sum over `turns`.")
    instructions, tools = sum(turn.tokens.instructions for turn in turns), sum(turn.tokens.tools for turn in turns)
    total, first = sum(turn.tokens.total for turn in turns), turns[0].tokens
    if not isinstance(answer, int | float):
        return not_yet("Give one number: a count of tokens.")
    if answer == instructions + tools:
        share = answer / total
        return passed(f"{answer:,.0f} of {total:,} input tokens, or {share:.0%}, were instructions and definitions.")
    mistakes: dict[float, str] = {
        first.instructions + first.tools: "That is one request's overhead, but it is sent again with every turn.",
        tools: "That is the tool definitions alone. Add the instructions.",
        instructions: "That is the instructions alone. Add the tool definitions.",
        total: "That is all of the input. Leave out the messages and the tool results.",
    }
    return not_yet(mistakes.get(answer, "That is not this run's figure. Compute it from `turns`."))
