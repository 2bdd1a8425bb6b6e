"""Reading the format that a request on one of OpenAI's wires asks its reply to have."""

from dataclasses import dataclass

from bethemodel.core.json_text import Json, compact_json
from bethemodel.core.request import Item
from bethemodel.wire.fields import optional, string


@dataclass(frozen=True)
class OutputFormat:
    """The values for `Request.output_schema` and `Request.output_prompt`, and an item for any description."""

    schema: Json | None = None
    prompt: str | None = None
    items: tuple[Item, ...] = ()


ANY_JSON_OBJECT = OutputFormat({"type": "object"})


def read_json_schema_format(node: Json, json_path: str) -> OutputFormat:
    """Read the object that has a format's name, description and schema. The model is given all three."""
    schema = optional(node, "schema", dict, json_path) or {}
    name = string(node, "name", json_path)
    description = string(node, "description", json_path)
    items = (Item("text", "system", f"{json_path}.description", description),) if description else ()
    return OutputFormat(schema, f"{name} {compact_json(schema)}" if name else None, items)
