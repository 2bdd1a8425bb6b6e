"""Reading a request's body from a file. Unlike a request to the desk, a file has no path to say which wire it is in."""

from typing import Any

from bethemodel.core.json_text import Json
from bethemodel.core.reply import RequestError
from bethemodel.core.request import Request
from bethemodel.i18n import _, join_list
from bethemodel.wire.registry import WIRES

# Chat Completions and Messages both have `messages`. These are what only Messages has.
_MESSAGES_KEYS = ("system", "output_config", "output_format")
_MESSAGES_BLOCK_TYPES = ("tool_use", "tool_result", "image", "document", "thinking", "redacted_thinking")


def is_request(value: object) -> bool:
    """Say whether a JSON value has a key in which some wire carries its conversation."""
    return isinstance(value, dict) and ("messages" in value or "input" in value)


def parse_request(body: object, name: str, wire: str | None) -> Request:
    """Read a body in `wire`, or else in the one wire that its fields fit. Raises ValueError, which names the file."""
    if not isinstance(body, dict):
        raise ValueError(_("{file} is not a request, because it is not a JSON object.").format(file=name))
    wire = wire or _wire_of(body, name)
    conversation_key = "input" if wire == "responses" else "messages"
    if conversation_key not in body and "instructions" not in body:  # Responses' own parser would count nothing
        message = _("{file} is not a request on the {wire} wire: '{key}' is required.")
        raise ValueError(message.format(file=name, wire=wire, key=conversation_key))
    try:
        return WIRES[wire].parse_context(body)
    except RequestError as error:
        message = _("{file} is not a request on the {wire} wire: {reason}")
        raise ValueError(message.format(file=name, wire=wire, reason=error)) from None


def _wire_of(body: Json, name: str) -> str:
    """Return the wire whose fields a body has. Raises ValueError, which asks for --wire, if it has those of several."""
    wires = []
    if "input" in body:
        wires.append("responses")
    if _has_messages_fields(body):
        wires.append("messages")
    # A body with nothing particular to Chat Completions or to Messages counts the same in both.
    if _has_chat_fields(body) or ("messages" in body and "messages" not in wires):
        wires.append("chat")
    if len(wires) > 1:
        message = _("{file} has fields of several wires: {wires}. Choose one with --wire.")
        raise ValueError(message.format(file=name, wires=join_list(wires)))
    return wires[0]


def _has_messages_fields(body: Json) -> bool:
    if any(key in body for key in _MESSAGES_KEYS):
        return True
    if "messages" in body and any("name" in tool for tool in _objects_in(body.get("tools"))):
        return True
    return any(block_type in _MESSAGES_BLOCK_TYPES for block_type in _block_types(body))


def _has_chat_fields(body: Json) -> bool:
    if "response_format" in body or "image_url" in _block_types(body):
        return True
    if any("function" in tool or "custom" in tool for tool in _objects_in(body.get("tools"))):
        return True
    return any(
        message.get("role") == "tool" or "tool_calls" in message for message in _objects_in(body.get("messages"))
    )


def _block_types(body: Json) -> list[Any]:
    messages = _objects_in(body.get("messages"))
    return [block.get("type") for message in messages for block in _objects_in(message.get("content"))]


def _objects_in(value: object) -> list[Json]:
    """Return the objects in a JSON list. Anything else is left for the wire's parser to refuse."""
    return [child for child in value if isinstance(child, dict)] if isinstance(value, list) else []
