"""Reading the tools of a Messages request, and the blocks that load and withdraw them."""

from bethemodel.core.json_text import Json
from bethemodel.core.request import ToolDefinition
from bethemodel.wire.fields import objects, optional, required, string, without_cache_mark
from bethemodel.wire.tool_set import ToolSet, named, with_details

# Anthropic defines the tools of these types and sends no schema, but it is the client that runs them.
_CLIENT_TOOL_PREFIXES = ("bash_", "text_editor_", "computer_", "memory_", "wait_")
# A toolset is one entry in `tools` that stands for many. The client runs these too.
_SHARED_MEMBERS = (
    "double_click",
    "hold_key",
    "key",
    "left_click",
    "left_click_drag",
    "left_mouse_down",
    "left_mouse_up",
    "middle_click",
    "mouse_move",
    "right_click",
    "screenshot",
    "scroll",
    "triple_click",
    "type",
    "wait",
    "zoom",
)
_OFF_BY_DEFAULT = ("file_upload", "javascript_exec", "read_console", "read_network")
_BROWSER_MEMBERS = (
    "close_tab",
    "find",
    "form_input",
    "get_page_text",
    "hover",
    "list_tabs",
    "navigate",
    "new_tab",
    "read_page",
    "scroll_to",
    "switch_tab",
)
_TOOLSET_MEMBERS = {
    "computer": (*_SHARED_MEMBERS, "cursor_position"),
    "browser": (*_SHARED_MEMBERS, *_BROWSER_MEMBERS, *_OFF_BY_DEFAULT),
}


def declare_tool(tools: ToolSet, tool: Json, json_path: str, loaded_by: str = "") -> None:
    """Add an entry of `tools` to the set. A deferred one is kept from the model until a block refers to it."""
    family, is_toolset, _version = string(tool, "type", json_path).partition("_toolset_")
    if is_toolset and family in _TOOLSET_MEMBERS:
        definitions = _read_toolset(family, tool, json_path)
    else:
        definitions = [(_read_tool(tool, json_path), tool)]
    for definition, settings in definitions:
        if settings.get("defer_loading") and not loaded_by:
            tools.defer([definition])
        else:
            tools.load([definition], loaded_by)


def apply_tool_changes(tools: ToolSet, block: Json, json_path: str) -> None:
    """Load or withdraw the tools that a block of a message names."""
    for change_path, change in objects(block, "tool_changes", json_path):  # a compaction repeats those that it covers
        _apply_change(tools, change, change_path, loaded_by=json_path)
    _apply_change(tools, block, json_path, loaded_by=json_path)


def without_definitions(block: Json) -> Json:
    """Return a block with a name in place of each tool that it defines. Those are shown and counted as tools."""
    match block:
        case {"type": "tool_addition", "tool": {"definition": dict(tool)}}:
            return {"type": "tool_addition", "tool": tool.get("name") or tool.get("type")}
        case {"type": "compaction", "tool_changes": list(changes)}:
            return block | {"tool_changes": [without_definitions(change) for change in changes]}
    return block


def _apply_change(tools: ToolSet, block: Json, json_path: str, loaded_by: str) -> None:
    match block:
        case {"type": "tool_addition", "tool": {"definition": dict(tool)}}:
            declare_tool(tools, tool, f"{json_path}.tool.definition", loaded_by)
        case {"type": "tool_addition", "tool": {"type": "tool_reference", "name": str(name)}}:
            tools.offer(named(name), loaded_by)
        case {"type": "tool_removal", "tool": {"type": "tool_reference", "name": str(name)}}:
            tools.withdraw(named(name))
        case {"type": "tool_result", "content": list(parts)} | {"content": {"tool_references": list(parts)}}:
            for part in parts:
                match part:
                    case {"type": "tool_reference", "tool_name": str(name)}:
                        tools.offer(named(name), loaded_by)


def _read_tool(tool: Json, json_path: str) -> ToolDefinition:
    tool_type = string(tool, "type", json_path) or "custom"  # this wire's word for an ordinary function
    if tool_type == "custom":
        name = required(tool, "name", str, json_path)
    else:
        name = string(tool, "name", json_path) or tool_type
        if not tool_type.startswith(_CLIENT_TOOL_PREFIXES):
            listed_tools = with_details("", tool, ["tools"])  # an MCP toolset may list its definitions
            return ToolDefinition(name, json_path, listed_tools, without_cache_mark(tool), "hosted")
    description = with_details(string(tool, "description", json_path), tool)
    return ToolDefinition(name, json_path, description, optional(tool, "input_schema", dict, json_path))


def _read_toolset(family: str, toolset: Json, json_path: str) -> list[tuple[ToolDefinition, Json]]:
    """Return each member that is enabled, as a tool in the family's namespace, with its settings."""
    configs = optional(toolset, "configs", dict, json_path) or {}
    members = []
    for member in sorted(_TOOLSET_MEMBERS[family]):
        settings = optional(configs, member, dict, f"{json_path}.configs") or {}
        is_enabled = settings.get("enabled")
        if is_enabled is None:
            is_enabled = member not in _OFF_BY_DEFAULT
        if is_enabled:
            members.append((ToolDefinition(f"{family}.{member}", json_path, namespace=family), settings))
    return members
