"""Changing or dropping one item of a request, in its own wire's JSON. All else stays exactly as it was sent."""

import copy
import re
from typing import Any

from bethemodel.core.json_text import Json, parse_json
from bethemodel.core.request import Item, Request

Step = str | int


def editable(item: Item) -> bool:
    """Whether text alone can stand for the item. One that is not can still be dropped, or edited as JSON."""
    return item.kind != "unknown" and not item.images


def with_item_text(request: Request, index: int, text: str) -> Json:
    body, item = copy.deepcopy(request.body), request.items[index]
    if not editable(item):
        raise ValueError("This item is more than text. Drop it, or edit the JSON.")
    if text == re.sub(r"\r\n?", "\n", item.text):  # a text box knows only one kind of line end
        return body
    holder, step = _trail(body, item.place)[-1]
    if not isinstance(node := holder[step], dict):
        holder[step] = text
    elif item.kind == "call":
        _set_arguments(node.get("function") or node.get("custom") or node, text)
    else:
        node[_text_key(node)] = text
    return body


def without_item(request: Request, index: int) -> Json:
    body, item = copy.deepcopy(request.body), request.items[index]
    trail = _trail(body, item.place)
    holder, step = trail.pop()
    if isinstance(node := holder[step], dict) and item.kind == "text" and _has_calls(node):
        node["content"] = None  # Chat keeps the words and the calls in one message
        return body
    del holder[step]
    # A list that is now empty goes too, and so does a message with nothing left in it.
    if holder == [] and len(trail) > 1:
        holder, step = trail.pop()
        del holder[step]
    if isinstance(holder, dict) and "role" in holder and not holder.get("content") and not _has_calls(holder):
        holder, step = trail.pop()
        del holder[step]
    return body


def _trail(body: Json, place: str) -> list[tuple[Any, Step]]:
    """Each container on the way to a place such as messages[3].content[0], with the step taken from it."""
    trail: list[tuple[Any, Step]] = []
    node: Any = body
    for word in re.findall(r"\w+", place):
        step: Step = int(word) if word.isdecimal() else word
        trail.append((node, step))
        node = node[step]
    return trail


def _has_calls(message: Json) -> bool:
    return bool(message.get("tool_calls") or message.get("function_call"))


def _text_key(node: Json) -> str:
    match node.get("type"):
        case "text" | "input_text" | "output_text":
            return "text"
        case "refusal":
            return "refusal"
        case "function_call_output" | "custom_tool_call_output":
            return "output"
        case "compaction" | "tool_search_output":
            raise ValueError("This item is more than text. Drop it, or edit the JSON.")
    return "content"


def _set_arguments(call: Json, text: str) -> None:
    key = "input" if "input" in call else "arguments"
    if not isinstance(call.get(key), dict):
        call[key] = text
        return
    try:
        call[key] = parse_json(text)
    except ValueError as error:
        raise ValueError(f"This wire carries arguments as JSON, and these are not valid: {error}.") from None
