"""Putting a past request on the desk again, as a turn that no client waits for."""

import json
from collections.abc import Callable
from dataclasses import replace

from bethemodel.core.inbox import Inbox
from bethemodel.core.json_text import Json, parse_json
from bethemodel.core.reply import RequestError
from bethemodel.core.request import Request
from bethemodel.core.turn import InternalTurn
from bethemodel.tokens.tokenizer import TOKENIZER
from bethemodel.wire import chat, fields, mcp, messages, responses
from bethemodel.wire.overflow import context_too_long
from bethemodel.wire.translate import as_body

_LINKS = ("previous_response_id", "conversation")


def rewind(inbox: Inbox, turn: InternalTurn, body: Json | None = None) -> InternalTurn:
    if inbox.turn(turn.number) is not turn:
        raise ValueError(f"Turn {turn.number} belongs to another desk.")
    try:
        request = self_contained(turn.request) if body is None else _edited(turn.request, _own_copy(body))
        again = InternalTurn(
            replace(request, purpose="rewind", conversation_id="", agent=""), TOKENIZER, context_too_long
        )
        again.count_tokens()
        again.rewind_of = turn
        return inbox.admit(again)
    except RequestError as refused:
        raise ValueError(f"This request cannot be rewound. {refused.failure.message}") from None


def self_contained(request: Request) -> Request:
    """The request with all that the server filled in written out, so that it can be edited like the rest."""
    if request.wire != responses.NAME:
        return request
    if not any(map(request.body.get, _LINKS)) and not any(item.stored for item in request.items):
        return request
    # With no memory behind it, a rewind can neither read nor change what the server keeps for the client.
    declared = all(tool.place.startswith("tools[") for tool in request.tools)
    rewritten = ("instructions", "input") if declared else ("instructions", "input", "tools")
    kept = {key: value for key, value in request.body.items() if key not in (*_LINKS, *rewritten)}
    written = as_body(request, responses.NAME)
    return responses.parse(kept | {key: written[key] for key in rewritten if key in written})


def _edited(original: Request, body: Json) -> Request:
    if original.wire == responses.NAME:
        return _edited_response(original, body)
    parsers: dict[str, Callable[[Json], Request]] = {
        chat.NAME: chat.parse,
        messages.NAME: messages.parse,
        mcp.NAME: lambda body: mcp.parse(fields.required(body, "arguments", dict), stream=False),
    }
    return parsers[original.wire](body)


def _edited_response(original: Request, body: Json) -> Request:
    """An edit of `turn.body` still names the history that the server filled in, so that is put back before it."""
    links = [key for key in _LINKS if body.get(key)]
    for key in links:
        if body[key] != original.body.get(key):
            raise fields.invalid(key, "cannot be changed. Leave it as it was, or remove it to forget that history.")
    if not links:
        return responses.parse(body)
    request = responses.parse_context(body)
    stored = tuple(item for item in original.items if item.stored)
    split = 1 if body.get("instructions") else 0
    found = tuple(tool for tool in original.tools if not tool.place.startswith(("tools[", "input[")))
    items = (*request.items[:split], *stored, *request.items[split:])
    return self_contained(replace(request, items=items, tools=(*request.tools, *found)))


def _own_copy(body: Json) -> Json:
    if not isinstance(body, dict):
        raise ValueError("The request must be a JSON object.")
    try:
        copy: Json = parse_json(json.dumps(body))
    except (TypeError, ValueError, RecursionError) as error:
        raise ValueError(f"The request is not valid JSON: {error}.") from None
    return copy
