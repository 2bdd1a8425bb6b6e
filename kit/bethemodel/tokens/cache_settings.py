"""The settings that a provider writes into the prompt. Changing one loses the cache from that place on."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Literal

from bethemodel.core.json_text import compact_json
from bethemodel.core.request import Request

Section = Literal["tools", "instructions", "messages"]

# For each field: the first section that depends on it, and its value when it is left out.
_FIELDS_BY_WIRE: dict[str, dict[str, tuple[Section, Any]]] = {
    "chat": {
        "parallel_tool_calls": ("tools", True),
        "reasoning_effort": ("tools", None),
        "verbosity": ("tools", "medium"),
    },
    "responses": {
        "parallel_tool_calls": ("tools", True),
        "reasoning.effort": ("tools", None),
        "text.verbosity": ("tools", "medium"),
    },
    "messages": {
        "speed": ("instructions", "standard"),
        "tool_choice.type": ("messages", "auto"),
        "tool_choice.name": ("messages", None),
        "tool_choice.disable_parallel_tool_use": ("messages", False),
        "thinking.type": ("messages", None),
        "thinking.budget_tokens": ("messages", None),
        "output_config.effort": ("messages", None),
    },
}


@dataclass(frozen=True)
class Setting:
    """One setting of a request, named as the API spells it, and the first section of the prompt that depends on it."""

    name: str
    section: Section
    value: Hashable


def read_settings(request: Request) -> list[Setting]:
    """Return the settings that the request's wire has, always in the same order."""
    settings = []
    for path, (section, default) in _FIELDS_BY_WIRE.get(request.wire, {}).items():
        value = _value_at(request.body, path)
        settings.append(Setting(path, section, compact_json(default if value is None else value)))
    if request.wire == "messages":
        settings.append(Setting("citations.enabled", "instructions", _enables_citations(request.body.get("messages"))))
        settings.append(Setting("image", "messages", any(item.images for item in request.items)))
    return settings


def _value_at(node: Any, path: str) -> Any:
    """Return a field's value. A body may come from a recording, so no shape is assumed."""
    for key in path.split("."):
        node = node.get(key) if isinstance(node, dict) else None
    return node


def _enables_citations(messages: Any) -> bool:
    """Return whether any block turns citations on, in a message or in a tool's result."""
    nodes = messages if isinstance(messages, list) else []
    for _level in ("messages", "results"):
        contents = [_value_at(node, "content") for node in nodes]
        nodes = [block for content in contents if isinstance(content, list) for block in content]
        if any(_value_at(block, "citations.enabled") for block in nodes):
            return True
    return False
