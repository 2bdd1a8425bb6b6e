"""Tools as a model reads them: not as JSON, but as TypeScript-like types in a `functions` namespace."""

from collections.abc import Sequence
from typing import Any

from bethemodel.core.json_text import compact_json
from bethemodel.core.request import ToolDefinition

OPENING = "namespace functions {\n\n"
CLOSING = "} // namespace functions"
_MAX_DEPTH = 30


def pieces(tools: Sequence[ToolDefinition]) -> list[str]:
    """The namespace, cut into its opening, each tool and its closing at places that no token spans."""
    cut = [OPENING, *map(declaration, tools), CLOSING]
    for index in range(1, len(cut)):
        if cut[index].startswith("//"):  # a comment's slashes join the punctuation before them
            cut[index - 1 : index + 1] = cut[index - 1] + "//", cut[index][2:]
    return cut


def declaration(tool: ToolDefinition) -> str:
    if tool.kind == "custom":
        parameters = "_: string"
    else:
        members = _members(tool.schema, 0)
        parameters = f"_: {{\n{members}}}" if members else ""
    return f"{_comment(tool.description)}type {tool.name} = ({parameters}) => any;\n\n"


def _comment(description: Any) -> str:
    return f"// {description}\n" if isinstance(description, str) and description else ""


def _members(schema: Any, depth: int) -> str:
    if not isinstance(schema, dict) or not isinstance(properties := schema.get("properties"), dict):
        return ""
    required = schema["required"] if isinstance(schema.get("required"), list) else []
    needed = {name for name in required if isinstance(name, str)}
    return "".join(
        _comment(value.get("description") if isinstance(value, dict) else None)
        + f"{name}{'' if name in needed else '?'}: {_type(value, depth + 1)},\n"
        for name, value in properties.items()
    )


def _type(schema: Any, depth: int) -> str:
    if not isinstance(schema, dict) or depth > _MAX_DEPTH:
        return "any"
    if isinstance(values := schema.get("enum"), list):
        return " | ".join(map(compact_json, values))
    if isinstance(options := schema.get("anyOf") or schema.get("oneOf"), list):
        return " | ".join(_type(option, depth + 1) for option in options)
    match schema.get("type"):
        case [*names]:
            distinct = dict.fromkeys(name for name in names[:7] if isinstance(name, str))
            return " | ".join(_type({**schema, "type": name}, depth + 1) for name in distinct)
        case "array":
            return _type(schema.get("items"), depth + 1) + "[]"
        case "object":
            members = _members(schema, depth)
            return f"{{\n{members}}}" if members else "object"
        case "integer" | "number":
            return "number"
        case "string" | "boolean" | "null" as name:
            return str(name)
    return "any"
