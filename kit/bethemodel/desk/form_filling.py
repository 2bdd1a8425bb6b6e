"""Filling in a form from a JSON value. This is the reverse of `Field.to_json`, and form.py describes the keys."""

from typing import Any

from bethemodel.core.json_text import Json, compact_json, pretty_json
from bethemodel.desk.form import MAX_DEPTH, property_key
from bethemodel.desk.schema import SchemaReader, allowed_values, has_known_keys, properties_of, type_of

_SCHEMA_TYPES = {str: ("string",), int: ("integer", "number"), float: ("number",), list: ("array",)}


def fill_form(schema: object, value: Any) -> dict[str, str]:
    """Return the form values that show `value`, as far as the form has a place for it."""
    root = schema if isinstance(schema, dict) else {}
    return _fill_field(SchemaReader(root), root, "", value, depth=0)


def _fill_field(reader: SchemaReader, schema: object, key: str, value: Any, depth: int) -> dict[str, str]:
    """Return the form values of one field and its children, choosing among its alternatives if it has several."""
    alternatives, nullable = reader.alternatives(reader.expand(schema))
    if value is None and nullable:
        return {}
    if depth >= MAX_DEPTH or not alternatives:
        return {key: pretty_json(value)}
    if len(alternatives) == 1:
        return _fill_by_type(reader, alternatives[0], key, value, depth)
    fitting = (index for index, alternative in enumerate(alternatives) if _seems_to_fit(alternative, value))
    chosen = next(fitting, 0)
    return {key: str(chosen)} | _fill_field(reader, alternatives[chosen], f"{key}|{chosen}", value, depth + 1)


def _fill_by_type(reader: SchemaReader, schema: Json, key: str, value: Any, depth: int) -> dict[str, str]:
    """Return the form values of a field that has only one alternative."""
    json_type = type_of(schema)
    options = allowed_values(schema)
    if json_type in ("number", "integer") or value in options:
        return {key: compact_json(value)}
    if options:
        return {}  # the drop-down list has no entry for it
    if json_type == "string":
        return {f"{key}!": "on"} if value == "" else {key: str(value)}
    if json_type == "array" and isinstance(value, list):
        values = {key: ",".join(str(row_id) for row_id in range(len(value)))}
        for row_id, child in enumerate(value):
            values |= _fill_field(reader, schema.get("items"), f"{key}/{row_id}", child, depth + 1)
        return values
    if has_known_keys(schema, is_root=depth == 0) and isinstance(value, dict):
        values = {key: "open"}
        for name, child_schema in properties_of(schema).items():
            if name in value:
                values |= _fill_field(reader, child_schema, property_key(key, name), value[name], depth + 1)
        return values
    return {key: pretty_json(value)}


def _seems_to_fit(schema: Json, value: Any) -> bool:
    """Guess from its type and its keys whether a value is meant for this alternative."""
    options = allowed_values(schema)
    if options:
        return value in options
    if isinstance(value, dict):
        properties = properties_of(schema)
        allows_keys = not properties or all(name in properties for name in value)
        return type_of(schema) == "object" and allows_keys
    return type_of(schema) in _SCHEMA_TYPES.get(type(value), ())
