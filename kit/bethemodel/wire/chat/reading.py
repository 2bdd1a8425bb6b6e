"""From a Chat Completions body to a request."""

from collections.abc import Iterator
from dataclasses import replace

from bethemodel.core.json_text import Json
from bethemodel.core.request import Item, Request, ToolChoice, ToolDefinition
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
    if not 1 <= choices(body) <= _MAX_CHOICES:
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


def choices(body: Json) -> int:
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


def _tool(tool: Json, place: str) -> ToolDefinition:
    kind = string(tool, "type", place) or "function"
    if kind not in ("function", "custom"):
        return ToolDefinition(kind, place, schema=tool, kind="hosted")
    spec, at = required(tool, kind, dict, place), f"{place}.{kind}"
    name, description = required(spec, "name", str, at), string(spec, "description", at)
    if kind == "custom":
        return ToolDefinition(name, place, description, spec.get("format"), "custom")
    return ToolDefinition(name, place, description, optional(spec, "parameters", dict, at))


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
