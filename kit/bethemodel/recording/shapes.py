"""The objects in a recording, field by field.

They are spelled out, and not taken from the classes, so that renaming something in the core cannot change the format.
A field that has its default is left out, and one that this release does not know is ignored.
"""

import dataclasses
from typing import Any, TypeVar

from bethemodel.core.billing import CacheBreak, CacheUse
from bethemodel.core.json_text import Json
from bethemodel.core.reply import Call, Failure, Reply, Usage
from bethemodel.core.request import Image, Item, Request, ToolChoice, ToolDefinition

T = TypeVar("T")

NUMBER = (int, float)
# A field holds a type, one of several types, one of a set of words, another shape, or a [list] of something.
SHAPES: dict[type, dict[str, Any]] = {
    Image: {"media_type": str, "data": str, "url": str},
    Item: {
        "kind": {"text", "call", "result", "unknown"},
        **dict.fromkeys(["role", "place", "text", "name", "call_id"], str),
        "images": [Image],
        **dict.fromkeys(["continues", "stored", "failed"], bool),
    },
    ToolDefinition: {
        **dict.fromkeys(["name", "place", "description", "namespace"], str),
        "schema": object,
        "kind": {"function", "custom", "hosted"},
    },
    ToolChoice: {"mode": {"auto", "none", "required"}, "names": [str], "parallel": bool},
    Request: {
        "wire": {"chat", "responses", "messages", "mcp"},
        **dict.fromkeys(["model", "conversation_id", "agent", "parent_id", "role"], str),
        "purpose": {"turn", "title", "compaction", "rewind"},
        "stream": bool,
        "max_tokens": int,
        "tool_choice": ToolChoice,
        "output_schema": dict,
        "body": dict,
        "items": [Item],
        "tools": [ToolDefinition],
    },
    Call: {"id": str, "name": str, "arguments": str},
    Reply: {"text": str, "calls": [Call], "stop": {"end", "length", "refusal"}},
    Failure: {"status": int, "message": str, "code": str, "param": str, "retry_after": NUMBER},
    Usage: {"input": int, "output": int, "cache_read": int, "cache_written": int},
    CacheBreak: {"place": str, "character": int, "before": str, "old": str, "new": str},
    CacheUse: {"read": int, "written": int, "uncached": int, "broke": CacheBreak, "remark": str},
}
_DEFAULTS = {kind: {field.name: field.default for field in dataclasses.fields(kind)} for kind in SHAPES}


def plain(thing: Any) -> Any:
    if isinstance(thing, tuple):
        return [plain(child) for child in thing]
    if (kind := type(thing)) not in SHAPES:
        return thing
    defaults = _DEFAULTS[kind]
    return {name: plain(value) for name in SHAPES[kind] if (value := getattr(thing, name)) != defaults[name]}


def built(kind: type[T], node: Any, place: str) -> T:
    fields = checked(node, dict, place)
    for name, default in _DEFAULTS[kind].items():
        if default is dataclasses.MISSING and name not in fields:
            raise ValueError(f"{place}.{name} is missing")
    known = SHAPES[kind].items()
    return kind(**{name: checked(fields[name], shape, f"{place}.{name}") for name, shape in known if name in fields})


def field(node: Json, name: str, shape: Any, default: Any = dataclasses.MISSING) -> Any:
    if node.get(name) is not None:
        return checked(node[name], shape, name)
    if default is dataclasses.MISSING:
        raise ValueError(f"{name} is missing")
    return default


def checked(value: Any, shape: Any, place: str) -> Any:
    if isinstance(shape, list) and isinstance(value, list):
        return tuple(checked(child, shape[0], f"{place}[{index}]") for index, child in enumerate(value))
    if isinstance(shape, set) and isinstance(value, str) and value in shape:
        return value
    if isinstance(shape, type) and shape in SHAPES:
        return built(shape, value, place)
    if isinstance(shape, (type, tuple)) and isinstance(value, shape):
        return value
    raise ValueError(f"{place} cannot be {repr(value)[:40]}")
