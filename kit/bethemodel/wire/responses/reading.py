"""From a Responses body, and what the server remembers, to a request."""

from dataclasses import dataclass, field, replace

from bethemodel.core.json_text import Json
from bethemodel.core.request import Item, Request, ToolChoice
from bethemodel.wire.fields import invalid, objects, optional, required, string
from bethemodel.wire.responses.history import Entry, Finder, History, sent_items
from bethemodel.wire.responses.items import USE_COMPACT, full_name, read_item, read_tools, tools_added_by

NAME = "responses"

_UNSUPPORTED = {
    "background": "is not supported. Leave it out: a request waits here for as long as it takes.",
    "prompt": "is not supported: this server has no prompt templates. Send 'instructions' and 'input'.",
    "context_management": USE_COMPACT,
}


@dataclass(frozen=True)
class Memory:
    """What the server brings to one request."""

    history: History = field(default_factory=History)
    conversation_id: str = ""
    find: Finder = field(default=lambda name: None)


def parse(body: Json, memory: Memory | None = None) -> Request:
    required(body, "model", str)
    request = parse_context(body, memory)
    if not request.items:
        raise invalid("input", "is required.")
    if (max_tokens := optional(body, "max_output_tokens", int)) is not None and max_tokens < 1:
        raise invalid("max_output_tokens", "must be at least 1.")
    # The response repeats these, and by then it is too late to refuse them.
    conversation_named(body)
    optional(body, "store", bool)
    optional(body, "reasoning", dict)
    return replace(request, max_tokens=max_tokens, stream=bool(optional(body, "stream", bool)))


def parse_context(body: Json, memory: Memory | None = None) -> Request:
    """Only what the model is given, which is all that a request to count tokens has."""
    memory = memory or Memory()
    for key, problem in _UNSUPPORTED.items():
        if body.get(key):
            raise invalid(key, problem)
    instructions = string(body, "instructions")
    items = [Item("text", "system", "instructions", instructions)] if instructions else []
    tools = list(read_tools(body))
    remembered = [(entry.place, entry) for entry in memory.history.entries()]
    for place, node in (*remembered, *sent_items(body, "input", memory.find)):
        items += node.items if isinstance(node, Entry) else read_item(node, place)
        tools += node.tools if isinstance(node, Entry) else tools_added_by(node, place)
    request = Request(
        wire=NAME,
        model=string(body, "model"),
        body=body,
        items=tuple(items),
        # A search may find a tool that was declared already. The later definition stands.
        tools=tuple({tool.place if tool.kind == "hosted" else tool.name: tool for tool in tools}.values()),
        output_schema=_output_schema(body),
        conversation_id=memory.conversation_id,
    )
    choice = _tool_choice(body)
    names = tuple(tool.name if (tool := request.tool(name)) else name for name in choice.names)
    parallel = optional(body, "parallel_tool_calls", bool) is not False
    return replace(request, tool_choice=ToolChoice(choice.mode, names, parallel))


def _tool_choice(body: Json) -> ToolChoice:
    match body.get("tool_choice"):
        case None:
            return ToolChoice()
        case "auto" | "none" | "required" as mode:
            return ToolChoice(mode)
        case {"type": "function" | "custom"} as named:
            return ToolChoice("required", (full_name(named, "tool_choice"),))
        case {"type": "allowed_tools", "mode": "auto" | "required" as mode} as allowed:
            tools = objects(allowed, "tools", "tool_choice")
            return ToolChoice(mode, tuple(full_name(tool, at) for at, tool in tools if tool.get("name")))
    raise invalid("tool_choice", "must be 'auto', 'none', 'required', a function, a custom tool or allowed_tools.")


def _output_schema(body: Json) -> Json | None:
    match (optional(body, "text", dict) or {}).get("format"):
        case None | {"type": "text"}:
            return None
        case {"type": "json_object"}:
            return {"type": "object"}
        case {"type": "json_schema", "schema": dict(schema)}:
            return schema
    raise invalid("text.format", "must have the type 'text', 'json_object' or 'json_schema' (with its schema).")


def conversation_named(body: Json) -> str:
    match body.get("conversation"):
        case None:
            return ""
        case str(name) | {"id": str(name)}:
            return name
    raise invalid("conversation", "must be an id, or an object with an id.")
