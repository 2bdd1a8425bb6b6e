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
    without_cache_mark,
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
    items = as_one_message(_read_content(body, "system", role="system", json_path=""))
    for json_path, message in objects(body, "messages"):
        role = required(message, "role", str, json_path)
        content = list(_read_content(message, "content", role, json_path))
        items += as_one_message(content or [Item("text", role, json_path)])
    return Request(
        wire=NAME,
        model=model,
        body=body,
        items=tuple(items),
        tools=tuple(_read_tool(tool, json_path) for json_path, tool in objects(body, "tools")),
        tool_choice=_read_tool_choice(body),
        output_schema=_read_output_schema(body),
    )


def only_warms_cache(request: Request) -> bool:
    """Return whether the request asks for no output, and is sent only to fill the prompt cache."""
    return request.max_tokens == 0


def _read_content(node: Json, key: str, role: str, json_path: str) -> Iterator[Item]:
    """Yield an item for each block. On this wire, tool calls and their results are blocks too."""
    for block_path, block in content_parts(node, key, json_path):
        match block:
            case str(text) | {"type": "text", "text": str(text)}:
                yield Item("text", role, block_path, text)
            case {"type": "image", "source": {"type": "base64", "media_type": str(media_type), "data": str(data)}}:
                yield Item("text", role, block_path, images=(Image(media_type, data),))
            case {"type": "image", "source": {"url": str(url)} | {"file_id": str(url)}}:
                yield Item("text", role, block_path, images=(Image(url=url),))
            case {"type": "tool_use", "name": str(name)} as call:
                yield Item("call", role, block_path, as_text(call.get("input")), name, string(call, "id", block_path))
            case {"type": "tool_result"} as result:
                yield _read_result(result, role, block_path)
            case dict():
                yield unknown_item(without_cache_mark(block), role, block_path)


def _read_result(result: Json, role: str, json_path: str) -> Item:
    call_id = string(result, "tool_use_id", json_path)
    item = as_one_result(_read_content(result, "content", role, json_path), role, json_path, call_id)
    return replace(item, failed=bool(optional(result, "is_error", bool, json_path)))


def _read_tool(tool: Json, json_path: str) -> ToolDefinition:
    tool_type = string(tool, "type", json_path) or "custom"  # this wire's word for an ordinary function
    if tool_type == "custom":
        name = required(tool, "name", str, json_path)
    else:
        name = string(tool, "name", json_path) or tool_type
        if not tool_type.startswith(_CLIENT_TOOL_PREFIXES):
            return ToolDefinition(name, json_path, schema=without_cache_mark(tool), kind="hosted")
    return ToolDefinition(
        name, json_path, string(tool, "description", json_path), optional(tool, "input_schema", dict, json_path)
    )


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
    json_path = "output_config.format"
    output_format = (optional(body, "output_config", dict) or {}).get("format")
    if output_format is None:
        json_path = "output_format"  # its older name
        output_format = body.get(json_path)
    match output_format:
        case None:
            return None
        case {"type": "json_schema", "schema": dict(schema)}:
            return schema
    raise invalid(json_path, "must have the type 'json_schema' and a schema.")
