"""OpenAI Chat Completions."""

from collections.abc import Iterator
from dataclasses import replace

from bethemodel.core.jsontext import Json
from bethemodel.core.reply import Call, Failure, Reply, Usage
from bethemodel.core.request import Item, Request, Tool, ToolChoice
from bethemodel.wire.base import Event, Stamp
from bethemodel.wire.blobs import image_at
from bethemodel.wire.fields import (
    as_text,
    invalid,
    objects,
    one_message,
    one_result,
    optional,
    parts,
    required,
    string,
    unknown,
)
from bethemodel.wire.openai_errors import error as error

NAME = "chat"

_MAX_CHOICES = 128


def parse(body: Json) -> Request:
    model = required(body, "model", str)
    if not required(body, "messages", list):
        raise invalid("messages", "must have at least one message.")
    if body.get("functions"):
        raise invalid("functions", "is not supported. Send them as 'tools'.")
    if "audio" in (optional(body, "modalities", list) or ()):
        raise invalid("modalities", "cannot include audio: this model only types.")
    if not 1 <= _choices(body) <= _MAX_CHOICES:
        raise invalid("n", f"must be from 1 to {_MAX_CHOICES}.")
    optional(body, "stream_options", dict)
    return Request(
        wire=NAME,
        model=model,
        body=body,
        items=tuple(item for place, message in objects(body, "messages") for item in _message(message, place)),
        tools=tuple(_tool(tool, place) for place, tool in objects(body, "tools")),
        tool_choice=replace(_tool_choice(body), parallel=optional(body, "parallel_tool_calls", bool) is not False),
        output_schema=_output_schema(body),
        max_tokens=optional(body, "max_completion_tokens", int) or optional(body, "max_tokens", int),
        stream=bool(optional(body, "stream", bool)),
    )


def _choices(body: Json) -> int:
    n = optional(body, "n", int)
    return 1 if n is None else n


def _message(message: Json, place: str) -> list[Item]:
    role, content = message.get("role"), message.get("content")
    if len(message) == 2 and role in ("user", "assistant") and isinstance(content, str):
        return [Item("text", role, place, content)]  # most messages are this plain, and a request may have thousands
    role, name = required(message, "role", str, place), string(message, "name", place)
    items = list(_content(message, role, place))
    if role in ("tool", "function"):
        return [replace(one_result(items, role, place, string(message, "tool_call_id", place)), name=name)]
    if refusal := string(message, "refusal", place):
        items.append(Item("text", role, f"{place}.refusal", refusal))
    items += [_past_call(call, role, at) for at, call in objects(message, "tool_calls", place)]
    if legacy := optional(message, "function_call", dict, place):
        items.append(_past_call({"function": legacy}, role, f"{place}.function_call"))
    first, *rest = items or [Item("text", role, place)]
    if name and first.kind == "text":
        first = replace(first, name=name)
    return one_message([first, *rest])


def _content(message: Json, role: str, place: str) -> Iterator[Item]:
    for at, part in parts(message, "content", place):
        match part:
            case str(text) | {"type": "text", "text": str(text)} | {"type": "refusal", "refusal": str(text)}:
                yield Item("text", role, at, text)
            case {"type": "image_url", "image_url": {"url": str(url)} | str(url)}:
                yield Item("text", role, at, images=(image_at(url),))
            case _:
                yield unknown(part, role, at)


def _past_call(call: Json, role: str, place: str) -> Item:
    match call:
        case {"function": {"name": str(name)} as function}:
            arguments = function.get("arguments")
        case {"custom": {"name": str(name)} as custom}:
            arguments = custom.get("input")
        case _:
            return unknown(call, role, place)
    return Item("call", role, place, as_text(arguments), name, string(call, "id", place))


def _tool(tool: Json, place: str) -> Tool:
    kind = string(tool, "type", place) or "function"
    if kind not in ("function", "custom"):
        return Tool(kind, place, schema=tool, kind="hosted")
    spec, at = required(tool, kind, dict, place), f"{place}.{kind}"
    name, description = required(spec, "name", str, at), string(spec, "description", at)
    if kind == "custom":
        return Tool(name, place, description, spec.get("format"), "custom")
    return Tool(name, place, description, optional(spec, "parameters", dict, at))


def _tool_choice(body: Json) -> ToolChoice:
    match body.get("tool_choice"):
        case None:
            return ToolChoice()
        case "auto" | "none" | "required" as mode:
            return ToolChoice(mode)
        case {"function": {"name": str(name)}} | {"custom": {"name": str(name)}}:
            return ToolChoice("required", (name,))
        case {"allowed_tools": {"mode": "auto" | "required" as mode} as allowed}:
            tools = objects(allowed, "tools", "tool_choice.allowed_tools")
            return ToolChoice(mode, tuple(_tool(tool, place).name for place, tool in tools))
    raise invalid("tool_choice", "must be 'auto', 'none', 'required', a named tool or allowed_tools.")


def _output_schema(body: Json) -> Json | None:
    match body.get("response_format"):
        case None | {"type": "text"}:
            return None
        case {"type": "json_object"}:
            return {"type": "object"}
        case {"type": "json_schema", "json_schema": dict(spec)}:
            return optional(spec, "schema", dict, "response_format.json_schema") or {}
    raise invalid("response_format", "must have the type 'text', 'json_object' or 'json_schema' (with its schema).")


def response(stamp: Stamp, reply: Reply, usage: Usage) -> Json:
    refused = reply.stop == "refusal"
    message: Json = {
        "role": "assistant",
        "content": None if refused or (reply.calls and not reply.text) else reply.text,
        "refusal": reply.text if refused else None,
    }
    if reply.calls:
        message["tool_calls"] = [_call(stamp.request, call) for call in reply.calls]
    choice = {"message": message, "finish_reason": _finish_reason(reply)}
    return _envelope(stamp, "chat.completion", choice) | {"usage": _usage(stamp, usage)}


class Stream:
    def __init__(self, stamp: Stamp) -> None:
        self._stamp = stamp

    def open(self, input_usage: Usage) -> list[Event]:
        return [self._chunk({"role": "assistant"})]

    def heartbeat(self) -> list[Event]:
        return [self._chunk({})]

    def text(self, text: str) -> list[Event]:
        return [self._chunk({"content": text})]

    def finish(self, reply: Reply, unsent: str, usage: Usage) -> list[Event]:
        events = [self._chunk({"refusal" if reply.stop == "refusal" else "content": unsent})] if unsent else []
        # The chunk type has no form for a custom call, so every streamed call is written as a function.
        events += [self._chunk({"tool_calls": [{"index": i, **_function(call)}]}) for i, call in enumerate(reply.calls)]
        events.append(self._chunk({}, _finish_reason(reply)))
        if (self._stamp.request.body.get("stream_options") or {}).get("include_usage"):
            last = _envelope(self._stamp, "chat.completion.chunk", {})
            events.append(Event(last | {"choices": [], "usage": _usage(self._stamp, usage)}))
        return [*events, Event("[DONE]")]

    def fail(self, failure: Failure) -> list[Event]:
        return [Event(error(failure))]

    def _chunk(self, delta: Json, finish_reason: str | None = None) -> Event:
        return Event(_envelope(self._stamp, "chat.completion.chunk", {"delta": delta, "finish_reason": finish_reason}))


def _envelope(stamp: Stamp, kind: str, choice: Json) -> Json:
    """With n above 1, every choice is the one reply that the learner wrote."""
    return {
        "id": f"chatcmpl-{stamp.id}",
        "object": kind,
        "created": stamp.created,
        "model": stamp.request.model,
        "choices": [{"index": index, **choice, "logprobs": None} for index in range(_choices(stamp.request.body))],
    }


def _call(request: Request, call: Call) -> Json:
    if (tool := request.tool(call.name)) and tool.kind == "custom":
        return {"id": call.id, "type": "custom", "custom": {"name": call.name, "input": call.arguments}}
    return _function(call)


def _function(call: Call) -> Json:
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}


def _finish_reason(reply: Reply) -> str:
    return "length" if reply.stop == "length" else "tool_calls" if reply.calls else "stop"


def _usage(stamp: Stamp, usage: Usage) -> Json:
    output = usage.output * _choices(stamp.request.body)
    return {
        "prompt_tokens": usage.input,
        "completion_tokens": output,
        "total_tokens": usage.input + output,
        "prompt_tokens_details": {"cached_tokens": usage.cache_read, "cache_write_tokens": usage.cache_written},
        "completion_tokens_details": {"reasoning_tokens": 0},
    }
