"""Which tool each result in a request came from."""

from bethemodel.agent.results import is_error
from bethemodel.core.turn import Turn
from bethemodel.lessons._base import tool_results


def successful_calls(turn: Turn) -> list[tuple[str, str]]:
    """Return the tool's name and the result of each call that did not fail. The kit's agent answers calls in order."""
    names = [item.name for item in turn.request.items if item.kind == "call"]
    return [(name, result) for name, result in zip(names, tool_results(turn), strict=False) if not is_error(result)]


def results_of(turn: Turn, tool: str) -> list[str]:
    """Return the results of the calls of one tool that did not fail, oldest first."""
    return [result for name, result in successful_calls(turn) if name == tool]
