"""Reading one item of a Responses request, and the tools that a body or an item declares."""

from collections.abc import Iterator

from bethemodel.core.json_text import Json
from bethemodel.core.request import Image, Item, ToolDefinition
from bethemodel.wire.blobs import image_from_url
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
from bethemodel.wire.responses.summary import decode_summary

TOOL_SEARCH = "tool_search"
USE_COMPACT_ROUTE = "is not supported. Use POST /v1/responses/compact."


def item_type(node: Json, json_path: str) -> str:
    """Return an item's type. A message and a reference may both leave it out."""
    has_only_id = node.get("id") is not None and node.get("role") is None and node.get("content") is None
    default = "item_reference" if has_only_id else "message"
    return string(node, "type", json_path) or default


def read_item(node: Json, json_path: str) -> list[Item]:
    """Read one of the wire's items. A message becomes one `Item` for each part of its content."""
    kind = item_type(node, json_path)
    call_id = string(node, "call_id", json_path)
    match kind:
        case "message":
            role = required(node, "role", str, json_path)
            content = list(_read_content(node, "content", role, json_path))
            return as_one_message(content or [Item("text", role, json_path)])
        case "function_call" | "custom_tool_call":
            arguments = as_text(node.get("arguments" if kind == "function_call" else "input"))
            return [Item("call", "assistant", json_path, arguments, full_tool_name(node, json_path), call_id)]
        case "function_call_output" | "custom_tool_call_output":
            return [as_one_result(_read_content(node, "output", "tool", json_path), "tool", json_path, call_id)]
        case "tool_search_call":
            return [Item("call", "assistant", json_path, as_text(node.get("arguments")), TOOL_SEARCH, call_id)]
        case "tool_search_output":
            # This text is counted and stored with the request, so it is not translated.
            names = ", ".join(tool.name for tool in read_tools(node, json_path)) or "none"
            return [Item("result", "tool", json_path, f"Tools found: {names}", call_id=call_id)]
        case "additional_tools":
            return []  # they are listed, and counted, with the other tools
        case "compaction_trigger":
            raise invalid(json_path, f"is a compaction_trigger, which {USE_COMPACT_ROUTE}")
        case "compaction":
            summary = decode_summary(string(node, "encrypted_content", json_path), f"{json_path}.encrypted_content")
            if summary is not None:
                return [Item("text", "assistant", json_path, summary, "summary")]
    return [unknown_item(node, string(node, "role", json_path) or _guess_role(kind), json_path)]


def _guess_role(kind: str) -> str:
    """Return who probably wrote an item of a type that is not known."""
    if kind in ("reasoning", "compaction") or kind.endswith("_call"):
        return "assistant"
    return "tool" if kind.endswith("_output") else "user"


def tools_added_by(node: Json, json_path: str) -> list[ToolDefinition]:
    """Return the tools that an item adds to those that the request declares."""
    if node.get("type") in ("additional_tools", "tool_search_output"):
        return list(read_tools(node, json_path))
    return []


def read_tools(node: Json, json_path: str = "", namespace: str = "") -> Iterator[ToolDefinition]:
    """Yield each tool under the node's "tools", including those inside namespaces."""
    prefix = f"{namespace}." if namespace else ""
    for tool_path, tool in objects(node, "tools", json_path):
        kind = string(tool, "type", tool_path) or "function"
        if kind == "namespace":
            yield from read_tools(tool, tool_path, prefix + required(tool, "name", str, tool_path))
        elif kind == "function":
            name = prefix + required(tool, "name", str, tool_path)
            schema = optional(tool, "parameters", dict, tool_path)
            description = string(tool, "description", tool_path)
            yield ToolDefinition(name, tool_path, description, schema, "function", namespace)
        elif kind == "custom":
            name = prefix + required(tool, "name", str, tool_path)
            description = string(tool, "description", tool_path)
            yield ToolDefinition(name, tool_path, description, tool.get("format"), "custom", namespace)
        elif is_client_tool_search(tool):
            description = string(tool, "description", tool_path)
            yield ToolDefinition(TOOL_SEARCH, tool_path, description, optional(tool, "parameters", dict, tool_path))
        else:
            yield ToolDefinition(kind, tool_path, schema=tool, kind="hosted")


def is_client_tool_search(tool: Json) -> bool:
    """Return whether this is a search for more tools that the client runs, and not the provider."""
    return tool.get("type") == TOOL_SEARCH and tool.get("execution") == "client"


def full_tool_name(node: Json, json_path: str) -> str:
    """Return the name of the tool that a node refers to, as "namespace.tool" if it has a namespace."""
    name = required(node, "name", str, json_path)
    namespace = string(node, "namespace", json_path)
    return f"{namespace}.{name}" if namespace else name


def _read_content(node: Json, key: str, role: str, json_path: str) -> Iterator[Item]:
    for part_path, part in content_parts(node, key, json_path):
        match part:
            case str(text) | {"type": "input_text" | "output_text" | "text", "text": str(text)}:
                yield Item("text", role, part_path, text)
            case {"type": "refusal", "refusal": str(text)}:
                yield Item("text", role, part_path, text)
            case {"type": "input_image", "image_url": str(url) | {"url": str(url)}}:
                yield Item("text", role, part_path, images=(image_from_url(url),))
            case {"type": "input_image", "file_id": str(file_id)}:
                yield Item("text", role, part_path, images=(Image(url=file_id),))
            case _:
                yield unknown_item(without_cache_mark(part), role, part_path)
