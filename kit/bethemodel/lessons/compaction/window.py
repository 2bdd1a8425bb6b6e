"""The lesson's context window, which is measured from its own requests so that it suits any language."""

import copy
import math

from bethemodel.agent import Agent, Result
from bethemodel.agent.estimate import Context
from bethemodel.core.json_text import compact_json
from bethemodel.lessons.compaction.summary_form import summary_request, summary_schema
from bethemodel.tokens.count import count_text

_THRESHOLD = 0.95  # the share of the window at which the notebook's agent compacts


def choose_window(agent: Agent) -> int:
    """Return a window that is too small for the agent's next request, and just large enough for the rest.

    The rest are the requests before it, which must stay under the threshold, and the request for a summary.
    """
    *earlier_requests, next_request = request_sizes(agent)
    smallest = max(summary_request_size(agent), math.ceil(earlier_requests[-1].total / _THRESHOLD))
    return (smallest + next_request.total) // 2


def summary_request_size(agent: Agent) -> int:
    """Return the tokens in the agent's request for a summary, which has the form in place of the tools."""
    summarising = copy.copy(agent)
    summarising.history = [*agent.history, summary_request()]
    summarising.tools = {}
    return summarising.context().total + count_text(compact_json(summary_schema(agent.history)))


def request_sizes(agent: Agent) -> list[Context]:
    """Return the size of the agent's first request, and of the one after each tool result in its history."""
    earlier = copy.copy(agent)
    sizes = []
    for length, message in enumerate(agent.history, 1):
        if length == 1 or isinstance(message, Result):
            earlier.history = agent.history[:length]
            sizes.append(earlier.context())
    return sizes
