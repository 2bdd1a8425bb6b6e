"""Reading the calls in a request, and the results that they got."""

import json
from collections.abc import Sequence
from pathlib import PurePath

from bethemodel.agent.results import is_error
from bethemodel.core.request import Item
from bethemodel.core.turn import Turn


def file_named_in(arguments: str) -> str:
    """Return the name of the file in a call's arguments, or "" unless they are a JSON object with a `path`."""
    try:
        parsed = json.loads(arguments)
    except (ValueError, RecursionError):
        return ""
    match parsed:
        case {"path": str(path)}:
            return PurePath(path).name
    return ""


def misspelt_calls(turn: Turn) -> list[Item]:
    """Return the request's earlier calls to tools that it does not offer."""
    return [item for item in turn.request.items if item.kind == "call" and not turn.request.tool(item.name)]


def newest_items(turn: Turn) -> list[Item]:
    """Return the part of a request that came after the model's last reply."""
    return [turn.request.items[index] for index in turn.request.newest()]


def files_read(turn: Turn, items: Sequence[Item]) -> dict[str, str]:
    """Return the text of each file that is a result among these items of the request, by the file's name."""
    results = {item.call_id: item.text for item in items if item.kind == "result" and not is_error(item.text)}
    reads = [item for item in turn.request.items if item.kind == "call" and item.name == "read_file"]
    return {file_named_in(call.text): results[call.call_id] for call in reads if call.call_id in results}
