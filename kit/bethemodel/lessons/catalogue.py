"""The lessons of the course, in order."""

from typing import Any

from bethemodel.lessons import (
    agent_loop,
    approvals,
    briefs_and_tools,
    claims,
    compaction,
    hello,
    locks,
    prompt_injection,
    real_agent,
    stateless_history,
    subagents,
    the_bill,
    tokens,
    tool_calls,
    watchdog,
)
from bethemodel.lessons._base import BaseLesson

LESSONS: list[type[BaseLesson[Any]]] = [
    hello.Lesson,
    tool_calls.Lesson,
    agent_loop.Lesson,
    stateless_history.Lesson,
    tokens.Lesson,
    the_bill.Lesson,
    compaction.Lesson,
    real_agent.Lesson,
    briefs_and_tools.Lesson,
    approvals.Lesson,
    prompt_injection.Lesson,
    subagents.Lesson,
    watchdog.Lesson,
    claims.Lesson,
    locks.Lesson,
]
