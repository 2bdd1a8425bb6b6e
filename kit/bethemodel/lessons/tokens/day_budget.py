"""The budget for the day of jobs. It comes from rehearsing the day, so it fits the texts in any language."""

import json
from collections.abc import Sequence
from functools import partial

import openai

from bethemodel.agent import Agent, Call, Prompt, Reply, Result, User
from bethemodel.agent.messages import Usage
from bethemodel.core.reply import ToolCall
from bethemodel.lessons.tokens.day import NEEDED_TOOLS, PIERS_FILE, RULES_FILE, SHORT_RULES_FILE, Day
from bethemodel.lessons.tokens.day_script import next_move


def compute_day_budget(client: openai.OpenAI, day: Day) -> int:
    """Return a budget half-way between the cost of the best choice of files and that of its nearest rival."""
    choices = [[RULES_FILE], [], [SHORT_RULES_FILE], [RULES_FILE, PIERS_FILE]]
    best, rival, *_others = sorted(rehearse(client, day, NEEDED_TOOLS, attached) for attached in choices)
    return (best + rival) // 2


def rehearse(client: openai.OpenAI, day: Day, tools: Sequence[str], attached: Sequence[str]) -> int:
    """Return the input tokens that the day would take with these choices. No request is sent."""
    new_agent = partial(_RehearsingAgent, client, day.new_workspace(), tools=tools, user=User(quiet=True))
    return sum(outcome.tokens for outcome in day.work_through(new_agent, attached))


class _RehearsingAgent(Agent):
    """Counts each request in place of sending it, and takes the reply straight from the day's script."""

    def ask_model(self) -> Reply:
        self.model.usages.append(Usage(input=self.context().total))
        given = [message.text for message in self.history if isinstance(message, Prompt | Result)]
        called = [message.call.name for message in self.history if isinstance(message, Result)]
        move = next_move(given, called, list(self.tools))
        if isinstance(move, ToolCall):
            return Reply("", (Call("call", move.name, json.dumps(move.arguments)),))
        return Reply(move)
