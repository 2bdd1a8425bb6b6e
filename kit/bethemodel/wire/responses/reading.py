"""Reading a Responses body, with what the server has stored for it, as a `Request`."""

from dataclasses import replace

from bethemodel.core.json_text import Json
from bethemodel.core.request import Item, Request, ToolChoice, ToolDefinition
from bethemodel.wire.fields import check_cache_options, invalid, objects, optional, required, string
from bethemodel.wire.responses.history import NOTHING_STORED, StoredContext, StoredItem, sent_items
from bethemodel.wire.responses.items import USE_COMPACT_ROUTE, full_tool_name, read_item, read_tools, tools_added_by

NAME = "responses"

_UNSUPPORTED_FIELDS = {
    "background": "is not supported. Leave it out: a request waits here for as long as it takes.",
    "prompt": "is not supported: this server has no prompt templates. Send 'instructions' and 'input'.",
    "context_management": USE_COMPACT_ROUTE,
}


def parse(body: Json, stored: StoredContext = NOTHING_STORED) -> Request:
    """Read a request's body. Raises RequestError if it is wrong, or asks for something that the desk cannot do."""
    required(body, "model", str)
    request = parse_context(body, stored)
    if not request.items:
        raise invalid("input", "is required.")
    max_tokens = optional(body, "max_output_tokens", int)
    if max_tokens is not None and max_tokens < 1:
        raise invalid("max_output_tokens", "must be at least 1.")
    check_cache_options(body)
    optional(body.get("prompt_cache_options") or {}, "prewarm", bool, "prompt_cache_options")
    # The response repeats these, and by then it is too late to refuse them.
    read_conversation_id(body)
    optional(body, "store", bool)
    optional(body, "reasoning", dict)
    return replace(request, max_tokens=max_tokens, stream=bool(optional(body, "stream", bool)))


def parse_context(body: Json, stored: StoredContext = NOTHING_STORED) -> Request:
    """Read only what the model is given: the instructions, the stored history, the new input and the tools."""
    for key, problem in _UNSUPPORTED_FIELDS.items():
        if body.get(key):
            raise invalid(key, problem)
    instructions = string(body, "instructions")
    items = [Item("text", "system", "instructions", instructions)] if instructions else []
    tools = list(read_tools(body))
    history = [(item.json_path, item) for item in stored.history.all_items()]
    for json_path, node in (*history, *sent_items(body, "input", stored.find_item)):
        if isinstance(node, StoredItem):
            items += node.items
            tools += node.tools
        else:
            items += read_item(node, json_path)
            tools += tools_added_by(node, json_path)
    request = Request(
        wire=NAME,
        model=string(body, "model"),
        body=body,
        items=tuple(items),
        tools=_without_duplicates(tools),
        output_schema=_read_output_schema(body),
        conversation_id=stored.conversation_id,
    )
    choice = _read_tool_choice(body)
    names = tuple(_with_namespace(request, name) for name in choice.names)
    parallel = optional(body, "parallel_tool_calls", bool) is not False
    return replace(request, tool_choice=ToolChoice(choice.mode, names, parallel))


def only_warms_cache(request: Request) -> bool:
    """Return whether the request asks for no output, and is sent only to fill the prompt cache."""
    match request.body:
        case {"prompt_cache_options": {"prewarm": True}}:
            return True
    return False


def read_conversation_id(body: Json) -> str:
    """Return the id of the stored conversation that the request belongs to, or ""."""
    match body.get("conversation"):
        case None:
            return ""
        case str(conversation_id) | {"id": str(conversation_id)}:
            return conversation_id
    raise invalid("conversation", "must be an id, or an object with an id.")


def _without_duplicates(tools: list[ToolDefinition]) -> tuple[ToolDefinition, ...]:
    """Keep the last definition of each name, since a search may find a tool that was declared already."""
    by_key = {}
    for tool in tools:
        key = tool.json_path if tool.kind == "hosted" else tool.name  # hosted tools of one type share a name
        by_key[key] = tool
    return tuple(by_key.values())


def _with_namespace(request: Request, name: str) -> str:
    """Return a tool's full name, given a name that may lack its namespace."""
    tool = request.tool(name)
    return tool.name if tool else name


def _read_tool_choice(body: Json) -> ToolChoice:
    match body.get("tool_choice"):
        case None:
            return ToolChoice()
        case "auto" | "none" | "required" as mode:
            return ToolChoice(mode)
        case {"type": "function" | "custom"} as tool:
            return ToolChoice("required", (full_tool_name(tool, "tool_choice"),))
        case {"type": "allowed_tools", "mode": "auto" | "required" as mode} as allowed:
            tools = objects(allowed, "tools", "tool_choice")
            return ToolChoice(
                mode, tuple(full_tool_name(tool, json_path) for json_path, tool in tools if tool.get("name"))
            )
    raise invalid("tool_choice", "must be 'auto', 'none', 'required', a function, a custom tool or allowed_tools.")


def _read_output_schema(body: Json) -> Json | None:
    match (optional(body, "text", dict) or {}).get("format"):
        case None | {"type": "text"}:
            return None
        case {"type": "json_object"}:
            return {"type": "object"}
        case {"type": "json_schema", "schema": dict(schema)}:
            return schema
    raise invalid("text.format", "must have the type 'text', 'json_object' or 'json_schema' (with its schema).")
