"""Telling a saved request from plain text, and which wire it is in."""

import difflib
import re
from typing import Any

from bethemodel.core.json_text import Json, parse_json
from bethemodel.core.reply import RequestError
from bethemodel.core.request import Request
from bethemodel.wire import chat, messages, responses

PARSERS = {"chat": chat.parse, "responses": responses.parse_context, "messages": messages.parse_context}
ADVICE = "Fix it, or pass --text to count the file as plain text."

_REQUEST_KEY = re.compile(r"""["'“”](messages|input)\\?["'“”]+\s*:|\b(messages|input)\s*:\s*\[""", re.IGNORECASE)
_JSON_START = re.compile(r"\s*(?:(?://|```|/\*).*\n\s*)*(?:\{(?![{%#])|\[\s*\{)")  # after any comments or a code fence
_BAD_STARTS = {"": "it is empty", "``": "it has a code fence"} | dict.fromkeys(["//", "/*"], "it has a comment")
_MESSAGES_BLOCKS = ("tool_use", "tool_result", "image", "document", "thinking", "redacted_thinking")


def mentions_request(text: str) -> bool:
    return bool(_REQUEST_KEY.search(text))


def request_in(text: str, name: str, wire: str | None) -> Request | None:
    """None for plain text. What is nearly a request raises ValueError, since its count as prose would mislead."""
    try:
        body = parse_json(text)
    except ValueError as error:
        if wire or _JSON_START.match(text) or name.lower().endswith((".json", ".jsonl")):
            start = text.lstrip()[:2]
            raise ValueError(f"{name} is not valid JSON: {_BAD_STARTS.get(start, error)}. {ADVICE}") from None
        return None
    if not (isinstance(body, dict) and (wire or "messages" in body or "input" in body)):
        if problem := _nearly(body, text) or (wire and "it is not a JSON object"):
            raise ValueError(f"{name} is not a request: {problem}. {ADVICE}")
        return None
    wire = wire or _wire_of(body, name)
    if (needed := "input" if wire == "responses" else "messages") not in body and "instructions" not in body:
        raise ValueError(f"{name} is not a request on the {wire} wire: '{needed}' is required. {ADVICE}")
    try:
        return PARSERS[wire](body)
    except RequestError as refused:
        raise ValueError(f"{name} is not a request on the {wire} wire: {refused} {ADVICE}") from None


def _nearly(value: Any, text: str) -> str:
    if isinstance(value, list) and any(isinstance(child, dict) and "role" in child for child in value):
        return 'it is a list of messages, which belongs inside {"model": "any", "messages": ...}'
    for key in value if isinstance(value, dict) else ():
        if meant := difflib.get_close_matches(key.strip().lower(), ["messages", "input"], 1, 0.85):
            return f"it has '{key}' where a request has '{meant[0]}'"
    if mentions_request(text):
        return "it seems to have one inside it, which needs a file of its own"
    return (
        "it has a 'model', but neither 'messages' nor 'input'" if isinstance(value, dict) and "model" in value else ""
    )


def _wire_of(body: Json, name: str) -> str:
    """A request with no sign of either Chat Completions or Messages counts the same in both."""
    said, tools = _objects(body.get("messages")), _objects(body.get("tools"))
    blocks = [block.get("type") for message in said for block in _objects(message.get("content"))]
    signs = {
        "responses": "input" in body,
        "messages": any(key in body for key in ("system", "output_config", "output_format"))
        or any("name" in tool for tool in tools if "messages" in body)
        or any(kind in _MESSAGES_BLOCKS for kind in blocks),
        "chat": "response_format" in body
        or any("function" in tool or "custom" in tool for tool in tools)
        or any(message.get("role") == "tool" or "tool_calls" in message for message in said)
        or "image_url" in blocks,
    }
    found = [wire for wire, seen in signs.items() if seen]
    if found == ["responses"] and "messages" in body:
        found.append("chat")
    if len(found) > 1:
        raise ValueError(f"{name} has fields of the {' and '.join(found)} wires. Choose one with --wire.")
    return found[0] if found else "chat"


def _objects(value: Any) -> list[Json]:
    return [child for child in value if isinstance(child, dict)] if isinstance(value, list) else []
