"""The tools that a model has been given, as a request's items load and withdraw them.

A definition stays where the model first read it. That is why loading or withdrawing a tool leaves the cache whole.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace

from bethemodel.core.json_text import Json, compact_json
from bethemodel.core.request import ToolChoice, ToolDefinition

Selector = Callable[[ToolDefinition], bool]

# The fields of a tool, besides its name, description and schema, that its provider tells the model about.
_DETAIL_KEYS = (
    "output_schema",
    "input_examples",
    "allowed_callers",
    "async",
    "display_width",
    "display_height",
    "display_width_px",
    "display_height_px",
    "display_number",
    "enable_zoom",
    "max_characters",
    "max_wait_seconds",
)


class ToolSet:
    """Build one by going through a request in order."""

    def __init__(self) -> None:
        self._loaded: dict[str, ToolDefinition] = {}
        self._deferred: list[ToolDefinition] = []
        self._withdrawn: set[str] = set()

    def load(self, tools: Iterable[ToolDefinition], loaded_by: str = "") -> None:
        """Give the model these tools. `loaded_by` is the place of the item that does so, if one does."""
        for tool in tools:
            key = tool.json_path if tool.kind == "hosted" else tool.name  # hosted tools of one type share a name
            self._withdrawn.discard(key)
            known = self._loaded.get(key)
            if known is None or (known.description, known.schema) != (tool.description, tool.schema):
                self._loaded[key] = replace(tool, loaded_by=loaded_by) if loaded_by else tool

    def defer(self, tools: Iterable[ToolDefinition]) -> None:
        """Keep these from the model until `offer` selects them."""
        self._deferred += tools

    def offer(self, selects: Selector, loaded_by: str) -> None:
        """Load the deferred tools that are selected, and restore any that were withdrawn."""
        self._withdrawn -= {key for key, tool in self._loaded.items() if selects(tool)}
        selected = [tool for tool in self._deferred if selects(tool)]
        self._deferred = [tool for tool in self._deferred if not selects(tool)]
        self.load(selected, loaded_by)

    def withdraw(self, selects: Selector) -> None:
        """Forbid calls to the tools that are selected."""
        self._withdrawn |= {key for key, tool in self._loaded.items() if selects(tool)}

    def definitions(self) -> tuple[ToolDefinition, ...]:
        """Return every definition that the model has read, those of withdrawn tools included."""
        return tuple(self._loaded.values())

    def restrict(self, choice: ToolChoice) -> ToolChoice:
        """Return a choice that does not allow the withdrawn tools."""
        if not self._withdrawn:
            return choice
        names = choice.names or [tool.name for tool in self._loaded.values() if tool.kind != "hosted"]
        allowed = tuple(name for name in names if name not in self._withdrawn)
        return replace(choice, names=allowed, mode=choice.mode if allowed else "none")


def named(name: str) -> Selector:
    """Select the tool with this name, or every tool in the namespace with it."""
    return lambda tool: name in (tool.name, tool.namespace)


def with_details(description: str, tool: Json, other_keys: Iterable[str] = ()) -> str:
    """Return a tool's description, and then a line for each other field of it that the model is told."""
    keys = [key for key in (*_DETAIL_KEYS, *other_keys) if tool.get(key) is not None]
    details = [f"{key}: {compact_json(tool[key])}" for key in keys]
    return "\n".join([description, *details] if description else details)
