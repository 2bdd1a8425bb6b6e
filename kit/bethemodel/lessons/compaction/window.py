"""The lesson's context window, which is measured from its own requests so that it suits any language."""

import copy
import math

from bethemodel.agent import Agent, Result
from bethemodel.agent.estimate import Context
from bethemodel.lessons.compaction.summary_form import labelled_summary_request

_THRESHOLD = 0.95  # the share of the window at which the notebook's agent compacts


def choose_window(agent: Agent) -> int:
    """Return a window that is too small for the agent's next request, and just large enough for the rest.

    The rest are the requests before it, which must stay under the threshold, and the request for a summary.
    """
    *earlier_requests, next_request = request_sizes(agent)
    summarising = copy.copy(agent)
    summarising.history = [*agent.history, labelled_summary_request()]
    summarising.tools = {}  # a request for a summary offers none
    smallest = max(summarising.context().total, math.ceil(earlier_requests[-1].total / _THRESHOLD))
    return (smallest + next_request.total) // 2


def request_sizes(agent: Agent) -> list[Context]:
    """Return the size of the agent's first request, and of the one after each tool result in its history."""
    earlier = copy.copy(agent)
    sizes = []
    for length, message in enumerate(agent.history, 1):
        if length == 1 or isinstance(message, Result):
            earlier.history = agent.history[:length]
            sizes.append(earlier.context())
    return sizes
