"""Reading one Responses item, and the tools that a body or an item declares."""

from collections.abc import Iterator

from bethemodel.core.json_text import Json
from bethemodel.core.request import Image, Item, ToolDefinition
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
from bethemodel.wire.responses.summary import unseal

TOOL_SEARCH = "tool_search"
USE_COMPACT = "is not supported. Use POST /v1/responses/compact."


def kind_of(node: Json, place: str) -> str:
    """A message and a reference may both leave out their type."""
    bare_id = node.get("id") is not None and node.get("role") is None and node.get("content") is None
    return string(node, "type", place) or ("item_reference" if bare_id else "message")


def read_item(node: Json, place: str) -> list[Item]:
    kind, call_id = kind_of(node, place), string(node, "call_id", place)
    match kind:
        case "message":
            role = required(node, "role", str, place)
            return one_message(list(_content(node, "content", role, place)) or [Item("text", role, place)])
        case "function_call" | "custom_tool_call":
            arguments = as_text(node.get("arguments" if kind == "function_call" else "input"))
            return [Item("call", "assistant", place, arguments, full_name(node, place), call_id)]
        case "function_call_output" | "custom_tool_call_output":
            return [one_result(_content(node, "output", "tool", place), "tool", place, call_id)]
        case "tool_search_call":
            return [Item("call", "assistant", place, as_text(node.get("arguments")), TOOL_SEARCH, call_id)]
        case "tool_search_output":
            names = ", ".join(tool.name for tool in read_tools(node, place)) or "none"
            return [Item("result", "tool", place, f"Tools found: {names}", call_id=call_id)]
        case "additional_tools":
            return []  # they are listed, and counted, with the other tools
        case "compaction_trigger":
            raise invalid(place, f"is a compaction_trigger, which {USE_COMPACT}")
        case "compaction":
            summary = unseal(string(node, "encrypted_content", place), f"{place}.encrypted_content")
            if summary is not None:
                return [Item("text", "assistant", place, summary, "summary")]
    by_model = kind in ("reasoning", "compaction") or kind.endswith("_call")
    guess = "assistant" if by_model else "tool" if kind.endswith("_output") else "user"
    return [unknown(node, string(node, "role", place) or guess, place)]


def tools_added_by(node: Json, place: str) -> list[ToolDefinition]:
    return list(read_tools(node, place)) if node.get("type") in ("additional_tools", "tool_search_output") else []


def read_tools(node: Json, place: str = "", namespace: str = "") -> Iterator[ToolDefinition]:
    prefix = f"{namespace}." if namespace else ""
    for at, tool in objects(node, "tools", place):
        kind = string(tool, "type", at) or "function"
        if kind == "namespace":
            yield from read_tools(tool, at, prefix + required(tool, "name", str, at))
        elif kind == "function":
            name, schema = prefix + required(tool, "name", str, at), optional(tool, "parameters", dict, at)
            yield ToolDefinition(name, at, string(tool, "description", at), schema, "function", namespace)
        elif kind == "custom":
            name = prefix + required(tool, "name", str, at)
            yield ToolDefinition(name, at, string(tool, "description", at), tool.get("format"), "custom", namespace)
        elif is_client_search(tool):
            yield ToolDefinition(
                TOOL_SEARCH, at, string(tool, "description", at), optional(tool, "parameters", dict, at)
            )
        else:
            yield ToolDefinition(kind, at, schema=tool, kind="hosted")


def is_client_search(tool: Json) -> bool:
    return tool.get("type") == TOOL_SEARCH and tool.get("execution") == "client"


def full_name(node: Json, place: str) -> str:
    name, namespace = required(node, "name", str, place), string(node, "namespace", place)
    return f"{namespace}.{name}" if namespace else name


def _content(node: Json, key: str, role: str, place: str) -> Iterator[Item]:
    for at, part in parts(node, key, place):
        match part:
            case str(text) | {"type": "input_text" | "output_text" | "text", "text": str(text)}:
                yield Item("text", role, at, text)
            case {"type": "refusal", "refusal": str(text)}:
                yield Item("text", role, at, text)
            case {"type": "input_image", "image_url": str(url) | {"url": str(url)}}:
                yield Item("text", role, at, images=(image_at(url),))
            case {"type": "input_image", "file_id": str(file_id)}:
                yield Item("text", role, at, images=(Image(url=file_id),))
            case _:
                yield unknown(part, role, at)
