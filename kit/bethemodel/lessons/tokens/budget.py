"""The budget for the job of copying a fare. It is computed from the job's texts, so it fits them in any language."""

import math

from bethemodel.agent import Agent
from bethemodel.api import Desk
from bethemodel.tokens.count import count_text

_NEEDED_TOOLS = ["edit_file"]
# What the notebook's cell offers before the learner trims it.
_ALL_TOOLS = ["read_file", "edit_file", "list_files", "search", "write_file", "run_tests", "run_shell", "ask_user"]

_REQUESTS = 2  # one that is answered with the edit, and one that brings its result
_ROUND_UP_TO_TOKENS = 50


def compute_budget(desk: Desk, task: str, needed_text: str, whole_file: str) -> int:
    """Return the input tokens that the job may take: room for a spare tool or a few spare lines, and no more.

    There are two ways to waste tokens: to keep every tool, and to attach the whole file. The budget is the task, the
    needed text and the smaller waste, with nothing else. A real request also has the attachments' headings, the call
    and its result, so a learner who keeps either waste goes over.
    """
    client = desk.client()
    with_needed_tools = Agent(client, tools=_NEEDED_TOOLS).context().total
    with_all_tools = Agent(client, tools=_ALL_TOOLS).context().total
    smallest_request = with_needed_tools + count_text(task) + count_text(needed_text)
    waste_on_tools = with_all_tools - with_needed_tools
    waste_on_file = count_text(whole_file) - count_text(needed_text)
    budget = _REQUESTS * (smallest_request + min(waste_on_tools, waste_on_file))
    return math.ceil(budget / _ROUND_UP_TO_TOKENS) * _ROUND_UP_TO_TOKENS
