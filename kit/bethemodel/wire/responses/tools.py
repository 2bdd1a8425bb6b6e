"""Reading the tools of a Responses request, and the items that load and withdraw them."""

from collections.abc import Callable
from dataclasses import replace

from bethemodel.core.json_text import Json
from bethemodel.core.request import Item, ToolDefinition
from bethemodel.wire.blobs import without_blobs
from bethemodel.wire.fields import objects, optional, required, string, unknown_item, without_nulls
from bethemodel.wire.responses import builtin_tools
from bethemodel.wire.tool_set import Selector, ToolSet, named, with_details

TOOL_SEARCH = "tool_search"

_SUMMARY_KEYS = ("type", "name", "server_label", "description", "server_description")


def declare_tools(tools: ToolSet, node: Json, json_path: str = "") -> list[Item]:
    """Add the node's "tools" to the set. Return an item for each deferred one, with the little that the model sees."""
    summaries = []
    for tool_path, tool in objects(node, "tools", json_path):
        loaded = _read_tool(tool, tool_path, is_wanted=lambda member: not member.get("defer_loading"))
        deferred = _read_tool(tool, tool_path, is_wanted=lambda member: bool(member.get("defer_loading")))
        tools.load(loaded)
        tools.defer(deferred)
        if deferred and not loaded:
            summary = without_nulls({key: tool.get(key) for key in _SUMMARY_KEYS}) | {"defer_loading": True}
            summaries.append(unknown_item(summary, "system", tool_path))
    return summaries


def apply_tool_changes(tools: ToolSet, node: Json, json_path: str) -> None:
    """Load or withdraw the tools that an item names."""
    match node.get("type"):
        case "additional_tools" | "tool_search_output":
            tools.load(read_tools(node, json_path), loaded_by=json_path)
        case "configuration_update":
            _apply_update(tools, optional(node, "tools", dict, json_path) or {}, json_path)


def read_tools(node: Json, json_path: str) -> list[ToolDefinition]:
    """Return each tool under the node's "tools", including those inside namespaces."""
    return [it for tool_path, tool in objects(node, "tools", json_path) for it in _read_tool(tool, tool_path)]


def without_definitions(update: Json, json_path: str) -> Json:
    """Return a configuration update with names in place of its definitions. Those are shown and counted as tools."""
    changes = dict(optional(update, "tools", dict, json_path) or {})
    for key in changes.keys() & {"add", "replace"}:
        entries = objects(changes, key, f"{json_path}.tools")
        changes[key] = [[tool.name for tool in _defined_by(entry, path)] or entry for path, entry in entries]
    return update | {"tools": changes} if changes else update


def full_tool_name(node: Json, json_path: str) -> str:
    """Return the name of the tool that a node refers to, as "namespace.tool" if it has a namespace."""
    name = required(node, "name", str, json_path)
    namespace = string(node, "namespace", json_path)
    return f"{namespace}.{name}" if namespace else name


def _apply_update(tools: ToolSet, changes: Json, item_path: str) -> None:
    json_path = f"{item_path}.tools"
    if changes.get("replace") is not None:
        tools.withdraw(lambda tool: True)
    for path, reference in objects(changes, "remove", json_path):
        tools.withdraw(_referred_to_by(reference, path))
    for path, entry in (*objects(changes, "replace", json_path), *objects(changes, "add", json_path)):
        tools.load(_defined_by(entry, path), loaded_by=item_path)
        if restored := optional(entry, "reference", dict, path):
            tools.offer(_referred_to_by(restored, f"{path}.reference"), loaded_by=item_path)


def _defined_by(entry: Json, json_path: str) -> list[ToolDefinition]:
    definition = optional(entry, "definition", dict, json_path)
    return _read_tool(definition, f"{json_path}.definition") if definition else []


def _referred_to_by(reference: Json, json_path: str) -> Selector:
    kind = string(reference, "type", json_path)
    if kind == "mcp":
        return lambda tool: tool.kind == "hosted" and tool.schema.get("server_label") == reference.get("server_label")
    if kind in ("function", "custom", "namespace"):
        return named(full_tool_name(reference, json_path))
    return lambda tool: kind in (tool.name, tool.builtin)


def _read_tool(
    tool: Json, json_path: str, is_wanted: Callable[[Json], bool] = lambda tool: True, namespace: str = ""
) -> list[ToolDefinition]:
    """Return the definitions that one entry of `tools` stands for."""
    kind = string(tool, "type", json_path) or "function"
    prefix = f"{namespace}." if namespace else ""
    if kind == "namespace":
        return _read_namespace(tool, json_path, is_wanted, prefix + required(tool, "name", str, json_path))
    if not is_wanted(tool):
        return []
    description = with_details(string(tool, "description", json_path), tool)
    if kind == "function":
        name = prefix + required(tool, "name", str, json_path)
        schema = optional(tool, "parameters", dict, json_path)
        return [ToolDefinition(name, json_path, description, schema, "function", namespace)]
    if kind == "custom":
        name = prefix + required(tool, "name", str, json_path)
        return [ToolDefinition(name, json_path, description, tool.get("format"), "custom", namespace)]
    if kind == TOOL_SEARCH and tool.get("execution") == "client":
        schema = optional(tool, "parameters", dict, json_path)
        return [ToolDefinition(TOOL_SEARCH, json_path, description, schema, builtin=kind)]
    if builtins := builtin_tools.declared_by(tool):
        description = with_details("", tool, ["environment"])  # the kind of computer, or a shell's skills
        return [ToolDefinition(it.name, json_path, description, it.schema, builtin=kind) for it in builtins]
    description = string(tool, "server_description", json_path) or description
    match tool:
        case {"environment": {"skills": list(skills)}}:
            listed = {"skills": without_blobs(skills, images=[])}
            description = with_details(description, listed, ["skills"])
    return [ToolDefinition(kind, json_path, description, tool, "hosted")]


def _read_namespace(node: Json, json_path: str, is_wanted: Callable[[Json], bool], name: str) -> list[ToolDefinition]:
    """Return a namespace's tools. The model reads its description once, so that goes with the first of them."""
    members = objects(node, "tools", json_path)
    tools = [it for tool_path, tool in members for it in _read_tool(tool, tool_path, is_wanted, name)]
    description = string(node, "description", json_path)
    if tools and description:
        # This text is counted and stored with the request, so it is not translated.
        lines = [tools[0].description, f"namespace {name}: {description}"]
        tools[0] = replace(tools[0], description="\n".join(filter(None, lines)))
    return tools
