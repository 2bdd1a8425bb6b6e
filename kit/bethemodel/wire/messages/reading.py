"""Reading a Messages body as a `Request`."""

from collections.abc import Iterator
from dataclasses import replace

from bethemodel.core.json_text import Json
from bethemodel.core.request import Image, Item, Request, ToolChoice, ToolDefinition
from bethemodel.wire.fields import (
    as_one_message,
    as_one_result,
    as_text,
    content_parts,
    invalid,
    objects,
    optional,
    required,
    string,
    unknown_item,
)

NAME = "messages"

# Anthropic defines the tools of these types and sends no schema, but it is the client that runs them.
_CLIENT_TOOL_PREFIXES = ("bash_", "text_editor_", "computer_", "memory_")


def parse(body: Json) -> Request:
    """Read a request's body. Raises RequestError if it is wrong, or asks for something that the desk cannot do."""
    request = parse_context(body)
    max_tokens = required(body, "max_tokens", int)
    if max_tokens < 0:
        raise invalid("max_tokens", "cannot be negative.")
    return replace(request, max_tokens=max_tokens, stream=bool(optional(body, "stream", bool)))


def parse_context(body: Json) -> Request:
    """Read only what the model is given, which is all that a request to count tokens has."""
    model = required(body, "model", str)
    if not required(body, "messages", list):
        raise invalid("messages", "must have at least one message.")
    if body.get("container"):
        raise invalid("container", "is not supported: this server runs no code.")
    items = as_one_message(_read_content(body, "system", role="system", place=""))
    for place, message in objects(body, "messages"):
        role = required(message, "role", str, place)
        content = list(_read_content(message, "content", role, place))
        items += as_one_message(content or [Item("text", role, place)])
    return Request(
        wire=NAME,
        model=model,
        body=body,
        items=tuple(items),
        tools=tuple(_read_tool(tool, place) for place, tool in objects(body, "tools")),
        tool_choice=_read_tool_choice(body),
        output_schema=_read_output_schema(body),
    )


def only_warms_cache(request: Request) -> bool:
    """Return whether the request asks for no output, and is sent only to fill the prompt cache."""
    return request.max_tokens == 0


def _read_content(node: Json, key: str, role: str, place: str) -> Iterator[Item]:
    """Yield an item for each block. On this wire, tool calls and their results are blocks too."""
    for block_place, block in content_parts(node, key, place):
        match block:
            case str(text) | {"type": "text", "text": str(text)}:
                yield Item("text", role, block_place, text)
            case {"type": "image", "source": {"type": "base64", "media_type": str(media_type), "data": str(data)}}:
                yield Item("text", role, block_place, images=(Image(media_type, data),))
            case {"type": "image", "source": {"url": str(url)} | {"file_id": str(url)}}:
                yield Item("text", role, block_place, images=(Image(url=url),))
            case {"type": "tool_use", "name": str(name)} as call:
                yield Item("call", role, block_place, as_text(call.get("input")), name, string(call, "id", block_place))
            case {"type": "tool_result"} as result:
                yield _read_result(result, role, block_place)
            case dict():
                yield unknown_item(_without_cache_mark(block), role, block_place)


def _read_result(result: Json, role: str, place: str) -> Item:
    call_id = string(result, "tool_use_id", place)
    item = as_one_result(_read_content(result, "content", role, place), role, place, call_id)
    return replace(item, failed=bool(optional(result, "is_error", bool, place)))


def _without_cache_mark(node: Json) -> Json:
    """Drop `cache_control`. It moves on every turn, and the model never sees it, so it must not look like an edit."""
    return {key: value for key, value in node.items() if key != "cache_control"}


def _read_tool(tool: Json, place: str) -> ToolDefinition:
    tool_type = string(tool, "type", place) or "custom"  # this wire's word for an ordinary function
    if tool_type == "custom":
        name = required(tool, "name", str, place)
    else:
        name = string(tool, "name", place) or tool_type
        if not tool_type.startswith(_CLIENT_TOOL_PREFIXES):
            return ToolDefinition(name, place, schema=_without_cache_mark(tool), kind="hosted")
    return ToolDefinition(name, place, string(tool, "description", place), optional(tool, "input_schema", dict, place))


def _read_tool_choice(body: Json) -> ToolChoice:
    choice = optional(body, "tool_choice", dict)
    if choice is None:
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


def _read_output_schema(body: Json) -> Json | None:
    place = "output_config.format"
    output_format = (optional(body, "output_config", dict) or {}).get("format")
    if output_format is None:
        place = "output_format"  # its older name
        output_format = body.get(place)
    match output_format:
        case None:
            return None
        case {"type": "json_schema", "schema": dict(schema)}:
            return schema
    raise invalid(place, "must have the type 'json_schema' and a schema.")
