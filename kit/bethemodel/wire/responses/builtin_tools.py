"""OpenAI's own tools that the client runs. A request gives only a tool's type, and each has its own type of call.

OpenAI does not publish what its models are told about them. The schemas here describe the fields of the calls.
"""

from dataclasses import dataclass, field

from bethemodel.core.json_text import Json

_STRING: Json = {"type": "string"}
_INTEGER: Json = {"type": "integer"}
_NUMBER: Json = {"type": "number"}
_STRINGS: Json = {"type": "array", "items": _STRING}


def _object(required: Json, **optional: Json) -> Json:
    return {"type": "object", "properties": required | optional, "required": list(required)}


def _one_of(*values: str) -> Json:
    return {"type": "string", "enum": list(values)}


_COMPUTER_ACTION = _object(
    {"type": _one_of("screenshot", "click", "double_click", "move", "drag", "scroll", "type", "keypress", "wait")},
    x=_INTEGER,
    y=_INTEGER,
    button=_one_of("left", "right", "wheel", "back", "forward"),
    text=_STRING,
    keys=_STRINGS,
    scroll_x=_INTEGER,
    scroll_y=_INTEGER,
    path={"type": "array", "items": _object({"x": _INTEGER, "y": _INTEGER})},
)


@dataclass(frozen=True)
class BuiltinTool:
    """How one tool is offered, and how a call to it is written."""

    name: str
    tool_type: str  # in the request's `tools`
    call_type: str
    arguments_key: str  # the call's field that holds the arguments. With "", each argument is a field of the call
    schema: Json
    fixed_fields: Json = field(default_factory=dict)

    def write_fields(self, arguments: Json) -> Json:
        """Return a call's fields, apart from its ids and its status."""
        fields = {self.arguments_key: arguments} if self.arguments_key else arguments
        return {**fields, **self.fixed_fields, "type": self.call_type}

    def read_arguments(self, call: Json) -> object:
        """Return the arguments of an earlier call."""
        if self.arguments_key:
            return call.get(self.arguments_key)
        return {key: call[key] for key in self.schema["properties"] if call.get(key) is not None}


_TOOLS = (
    BuiltinTool(
        "shell",
        "shell",
        "shell_call",
        "action",
        _object({"commands": _STRINGS}, timeout_ms=_INTEGER, max_output_length=_INTEGER),
    ),
    BuiltinTool(
        "local_shell",
        "local_shell",
        "local_shell_call",
        "action",
        _object(
            {"type": _one_of("exec"), "command": _STRINGS, "env": {"type": "object"}},
            working_directory=_STRING,
            timeout_ms=_INTEGER,
            user=_STRING,
        ),
    ),
    BuiltinTool(
        "apply_patch",
        "apply_patch",
        "apply_patch_call",
        "operation",
        _object({"type": _one_of("create_file", "update_file", "delete_file"), "path": _STRING}, diff=_STRING),
    ),
    BuiltinTool(
        "computer",
        "computer",
        "computer_call",
        "",
        _object({"actions": {"type": "array", "items": _COMPUTER_ACTION}}),
        {"pending_safety_checks": []},
    ),
    BuiltinTool(
        "computer_use_preview",
        "computer_use_preview",
        "computer_call",
        "action",
        _COMPUTER_ACTION,
        {"pending_safety_checks": []},
    ),
    BuiltinTool(
        "video_read",
        "video_read",
        "video_read_call",
        "",
        _object(
            {
                "video_id": _STRING,
                "start_seconds": _NUMBER,
                "end_seconds": _NUMBER,
                "modalities": {"type": "array", "items": _one_of("frames", "audio")},
            },
            frames={"type": "object"},
            compression=_NUMBER,
        ),
        {"execution": "client"},
    ),
    BuiltinTool(
        "video_metadata",
        "video_read",
        "video_metadata_call",
        "",
        _object({"video_id": _STRING}),
        {"execution": "client"},
    ),
)
BY_NAME = {tool.name: tool for tool in _TOOLS}
CALL_TYPES = {tool.call_type for tool in _TOOLS}


def declared_by(tool: Json) -> list[BuiltinTool]:
    """Return what an entry of `tools` lets the model call on the client. It is nothing if the provider runs it."""
    match tool:
        case {"execution": "server"} | {"environment": {"type": "container_auto" | "container_reference"}}:
            return []
    return [builtin for builtin in _TOOLS if builtin.tool_type == tool.get("type")]


def called_by(item: Json) -> BuiltinTool | None:
    """Return the tool that an item is a call to, if it is one of these and the client ran it."""
    match item:
        case {"execution": "server"}:
            return None
        case {"type": "computer_call"}:
            return BY_NAME["computer" if item.get("actions") else "computer_use_preview"]
    return next((tool for tool in _TOOLS if tool.call_type == item.get("type")), None)
