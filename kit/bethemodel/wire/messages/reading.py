"""From a Messages body to a request."""

from collections.abc import Iterator
from dataclasses import replace

from bethemodel.core.json_text import Json
from bethemodel.core.request import Image, Item, Request, ToolChoice, ToolDefinition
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

NAME = "messages"

# Anthropic defines these tools and sends no schema, but it is the client that runs them.
_RUN_BY_THE_CLIENT = ("bash_", "text_editor_", "computer_", "memory_")


def parse(body: Json) -> Request:
    request = parse_context(body)
    if (max_tokens := required(body, "max_tokens", int)) < 0:
        raise invalid("max_tokens", "cannot be negative.")
    return replace(request, max_tokens=max_tokens, stream=bool(optional(body, "stream", bool)))


def parse_context(body: Json) -> Request:
    """Only what the model is given, which is all that a request to count tokens has."""
    model = required(body, "model", str)
    if not required(body, "messages", list):
        raise invalid("messages", "must have at least one message.")
    if body.get("container"):
        raise invalid("container", "is not supported: this server runs no code.")
    items = one_message(_content(body, "system", "system", ""))
    for place, message in objects(body, "messages"):
        role = required(message, "role", str, place)
        items += one_message(list(_content(message, "content", role, place)) or [Item("text", role, place)])
    return Request(
        wire=NAME,
        model=model,
        body=body,
        items=tuple(items),
        tools=tuple(_tool(tool, place) for place, tool in objects(body, "tools")),
        tool_choice=_tool_choice(body),
        output_schema=_output_schema(body),
    )


def _content(node: Json, key: str, role: str, place: str) -> Iterator[Item]:
    for at, block in parts(node, key, place):
        match block:
            case str(text) | {"type": "text", "text": str(text)}:
                yield Item("text", role, at, text)
            case {"type": "image", "source": {"type": "base64", "media_type": str(kind), "data": str(data)}}:
                yield Item("text", role, at, images=(Image(kind, data),))
            case {"type": "image", "source": {"url": str(url)} | {"file_id": str(url)}}:
                yield Item("text", role, at, images=(Image(url=url),))
            case {"type": "tool_use", "name": str(name)} as call:
                yield Item("call", role, at, as_text(call.get("input")), name, string(call, "id", at))
            case {"type": "tool_result"} as result:
                item = one_result(_content(result, "content", role, at), role, at, string(result, "tool_use_id", at))
                yield replace(item, failed=bool(optional(result, "is_error", bool, at)))
            case _:
                yield unknown(_unmarked(block), role, at)


def _unmarked(node: Json | str) -> Json | str:
    """A cache mark moves on every turn. The model never sees it, so it must not look like an edit."""
    return node if isinstance(node, str) else {key: value for key, value in node.items() if key != "cache_control"}


def _tool(tool: Json, place: str) -> ToolDefinition:
    kind = string(tool, "type", place) or "custom"
    if kind != "custom" and not kind.startswith(_RUN_BY_THE_CLIENT):
        return ToolDefinition(string(tool, "name", place) or kind, place, schema=_unmarked(tool), kind="hosted")
    name = required(tool, "name", str, place) if kind == "custom" else string(tool, "name", place) or kind
    return ToolDefinition(name, place, string(tool, "description", place), optional(tool, "input_schema", dict, place))


def _tool_choice(body: Json) -> ToolChoice:
    if (choice := optional(body, "tool_choice", dict)) is None:
        return ToolChoice()
    parallel = not optional(choice, "disable_parallel_tool_use", bool, "tool_choice")
    match choice:
        case {"type": "auto" | "none" as mode}:
            return ToolChoice(mode, parallel=parallel)
        case {"type": "any"}:
            return ToolChoice("required", parallel=parallel)
        case {"type": "tool", "name": str(name)}:
            return ToolChoice("required", (name,), parallel)
    raise invalid("tool_choice", "must have the type 'auto', 'any', 'none' or 'tool' (with its name).")


def _output_schema(body: Json) -> Json | None:
    current = (optional(body, "output_config", dict) or {}).get("format")
    place = "output_format" if current is None else "output_config.format"  # the first is its older name
    match body.get("output_format") if current is None else current:
        case None:
            return None
        case {"type": "json_schema", "schema": dict(schema)}:
            return schema
    raise invalid(place, "must have the type 'json_schema' and a schema.")
