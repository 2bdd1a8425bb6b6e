"""Writing tools as a model reads them: not as JSON, but as TypeScript-like types in a `functions` namespace.

A schema comes from a client, so any part of it may have the wrong type. Such a part is written as `any`, or left out.
"""

from collections.abc import Sequence
from typing import Any

from bethemodel.core.json_text import compact_json
from bethemodel.core.request import ToolDefinition

OPENING = "namespace functions {\n\n"
CLOSING = "} // namespace functions"
_MAX_DEPTH = 30
_MAX_TYPE_NAMES = 7  # JSON Schema has no more types than this


def pieces(tools: Sequence[ToolDefinition]) -> list[str]:
    """Return the namespace's opening, each tool and its closing, cut at places that no token spans."""
    texts = [OPENING]
    for tool in tools:
        text = declaration(tool)
        if text.startswith("//"):  # a comment's slashes make one token with the punctuation before them
            texts[-1] += "//"
            text = text.removeprefix("//")
        texts.append(text)
    return [*texts, CLOSING]


def declaration(tool: ToolDefinition) -> str:
    """Return one tool as a function type, with its description as a comment."""
    if tool.kind == "custom":
        parameters = "_: string"
        preamble = _write_comment(_grammar(tool.schema))
    else:
        members = _write_members(tool.schema, depth=0)
        parameters = f"_: {{\n{members}}}" if members else ""
        preamble = _write_named_types(tool.schema)
    return f"{_write_comment(tool.description)}{preamble}type {tool.name} = ({parameters}) => any;\n\n"


def _grammar(text_format: Any) -> Any:
    match text_format:
        case {"grammar": {"definition": definition}} | {"definition": definition}:
            return definition
    return None


def _write_named_types(schema: Any) -> str:
    """Return a type for each schema that a `$ref` can name."""
    match schema:
        case {"$defs": dict(named)} | {"definitions": dict(named)}:
            return "".join(f"type {name} = {_write_type(member, depth=1)};\n" for name, member in named.items())
    return ""


def _write_comment(description: Any) -> str:
    return f"// {description}\n" if isinstance(description, str) and description else ""


def _write_members(schema: Any, depth: int) -> str:
    """Return a line for each property of an object. One that is optional has a question mark."""
    properties = schema.get("properties") if isinstance(schema, dict) else None
    if not isinstance(properties, dict):
        return ""
    required_names = set()
    if isinstance(schema.get("required"), list):
        required_names = {name for name in schema["required"] if isinstance(name, str)}
    lines = []
    for name, member in properties.items():
        if isinstance(member, dict):
            lines.append(_write_comment(member.get("description")))
        mark = "" if name in required_names else "?"
        lines.append(f"{name}{mark}: {_write_type(member, depth + 1)},\n")
    return "".join(lines)


def _write_type(schema: Any, depth: int) -> str:
    if not isinstance(schema, dict) or depth > _MAX_DEPTH:
        return "any"
    if isinstance(schema.get("$ref"), str):
        return str(schema["$ref"].rpartition("/")[2])
    values = [schema["const"]] if "const" in schema else schema.get("enum")
    if isinstance(values, list):
        return " | ".join(compact_json(value) for value in values)
    alternatives = schema.get("anyOf") or schema.get("oneOf")
    if isinstance(alternatives, list):
        return " | ".join(_write_type(alternative, depth + 1) for alternative in alternatives)
    if isinstance(schema.get("allOf"), list):
        return " & ".join(_write_type(part, depth + 1) for part in schema["allOf"])
    match schema.get("type"):
        case [*names]:
            distinct = dict.fromkeys(name for name in names[:_MAX_TYPE_NAMES] if isinstance(name, str))
            return " | ".join(_write_type({**schema, "type": name}, depth + 1) for name in distinct)
        case "array":
            return _write_type(schema.get("items"), depth + 1) + "[]"
        case "object":
            members = _write_members(schema, depth)
            return f"{{\n{members}}}" if members else "object"
        case "integer" | "number":
            return "number"
        case "string" | "boolean" | "null" as name:
            return str(name)
    return "any"
