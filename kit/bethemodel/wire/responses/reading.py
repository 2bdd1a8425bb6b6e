"""Reading a Responses body, with what the server has stored for it, as a `Request`."""

from dataclasses import replace

from bethemodel.core.json_text import Json
from bethemodel.core.request import Item, Request, ToolChoice
from bethemodel.wire.fields import (
    after_opening_instructions,
    check_cache_options,
    invalid,
    objects,
    optional,
    required,
    string,
)
from bethemodel.wire.output_format import ANY_JSON_OBJECT, OutputFormat, read_json_schema_format
from bethemodel.wire.responses import builtin_tools
from bethemodel.wire.responses.history import NOTHING_STORED, StoredContext, StoredItem, sent_items
from bethemodel.wire.responses.items import USE_COMPACT_ROUTE, read_item
from bethemodel.wire.responses.tools import apply_tool_changes, declare_tools, full_tool_name
from bethemodel.wire.tool_set import ToolSet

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
    tools = ToolSet()
    deferred_tools = declare_tools(tools, body)
    output_format = _read_output_format(body)
    output_schema = output_format.schema
    history = [(item.json_path, item) for item in stored.history.all_items()]
    for sent_path, entry in (*history, *sent_items(body, "input", stored.find_item)):
        node, json_path = (entry.node, entry.json_path) if isinstance(entry, StoredItem) else (entry, sent_path)
        if node.get("type") == "additional_tools" and all(item.part == "instructions" for item in items):
            deferred_tools += declare_tools(tools, node, json_path)  # some clients send all their tools in this way
            continue
        items += entry.items if isinstance(entry, StoredItem) else read_item(node, json_path)
        apply_tool_changes(tools, node, json_path)
        if node.get("type") == "configuration_update" and node.get("text"):
            output_schema = _read_output_format(node, f"{json_path}.").schema
    request = Request(
        wire=NAME,
        model=string(body, "model"),
        body=body,
        items=after_opening_instructions(items, [*deferred_tools, *output_format.items]),
        tools=tools.definitions(),
        output_schema=output_format.schema,
        output_prompt=output_format.prompt,
        conversation_id=stored.conversation_id,
    )
    if output_schema is not output_format.schema:  # the model reads the later format in the item that brought it
        request = replace(request, output_schema=output_schema, output_prompt=request.output_text())
    choice = _read_tool_choice(body)
    names = tuple(_with_namespace(request, name) for name in choice.names)
    parallel = optional(body, "parallel_tool_calls", bool) is not False
    return replace(request, tool_choice=tools.restrict(ToolChoice(choice.mode, names, parallel)))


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
            return ToolChoice(mode, tuple(name for json_path, tool in tools for name in _names_of(tool, json_path)))
        case dict(tool) if builtins := builtin_tools.declared_by(tool):
            return ToolChoice("required", tuple(builtin.name for builtin in builtins))
    raise invalid("tool_choice", "must be 'auto', 'none', 'required', a tool that the client runs or allowed_tools.")


def _names_of(tool: Json, json_path: str) -> list[str]:
    """Return the names that an entry of `allowed_tools` allows. A hosted tool has none, since it cannot be called."""
    if tool.get("name"):
        return [full_tool_name(tool, json_path)]
    return [builtin.name for builtin in builtin_tools.declared_by(tool)]


def _read_output_format(node: Json, path_prefix: str = "") -> OutputFormat:
    json_path = f"{path_prefix}text.format"
    match (optional(node, "text", dict, path_prefix.removesuffix(".")) or {}).get("format"):
        case None | {"type": "text"}:
            return OutputFormat()
        case {"type": "json_object"}:
            return ANY_JSON_OBJECT
        case {"type": "json_schema", "schema": dict()} as details:
            return read_json_schema_format(details, json_path)
    raise invalid(json_path, "must have the type 'text', 'json_object' or 'json_schema' (with its schema).")
