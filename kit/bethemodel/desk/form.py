"""A JSON Schema as form fields, and the typed text as JSON again.

A form's whole state is a flat dict of strings, keyed by each field's path, so the browser only has to collect its
inputs. Lists, optional objects and alternatives keep their shape in hidden inputs under their own key.
"""

import unicodedata
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import quote

from bethemodel.core.json_text import Json, compact_json, parse_json, pretty_json
from bethemodel.desk.schema import MAX_OPTIONS, Reader, kind_of

_MAX_DEPTH, _MAX_FIELDS = 8, 400  # past these, a value is typed as JSON

_ABSENT: Any = object()


@dataclass
class Field:
    key: str
    kind: Literal["text", "number", "select", "json", "object", "list", "either"]
    label: str
    description: str
    required: bool
    nullable: bool
    value: str
    hint: str = ""
    send_empty: bool = False
    options: list[tuple[str, str]] = field(default_factory=list)  # value, label
    children: list["Field"] = field(default_factory=list)

    @property
    def rows(self) -> list[str]:
        return [row for row in self.value.split(",") if row.isdecimal()]

    @property
    def with_new_row(self) -> str:
        return ",".join([*self.rows, str(max(map(int, self.rows), default=-1) + 1)])

    def without_row(self, index: int) -> str:
        return ",".join(self.rows[:index] + self.rows[index + 1 :])

    def read(self) -> Any:
        """The JSON value. What does not parse is kept as a string, for the checks to explain."""
        value = self._read()
        return {} if value is _ABSENT else value

    def _read(self) -> Any:
        values = [(child.label, value) for child in self.children if (value := child._read()) is not _ABSENT]
        if self.kind == "object" and self.value:
            return dict(values)
        if self.kind == "list" and (self.rows or self.required):
            return [value for _, value in values]
        if self.kind == "either" and values:
            return values[0][1]
        if self.kind == "text" and (self.value or self.send_empty):
            return self.value
        if self.kind in ("number", "select", "json") and self.value.strip():
            # A Japanese input method types full-width digits.
            return _parsed(unicodedata.normalize("NFKC", self.value) if self.kind == "number" else self.value)
        return None if self.required and self.nullable else _ABSENT


def build(schema: object, values: dict[str, str]) -> Field:
    root = schema if isinstance(schema, dict) else {"type": "object", "additionalProperties": False}
    return _Builder(Reader(root), values).field(root, "", "", required=True, depth=0)


def fill(schema: object, value: Any) -> dict[str, str]:
    """The form state that shows `value`, as far as the form has a place for it."""
    root = schema if isinstance(schema, dict) else {}
    return _fill(root, Reader(root), "", value, 0)


class _Builder:
    def __init__(self, reader: Reader, values: dict[str, str]) -> None:
        self._reader, self._values, self._room = reader, values, _MAX_FIELDS

    def field(self, schema: object, key: str, label: str, *, required: bool, depth: int) -> Field:
        self._room -= 1
        schema = self._reader.expand(schema)
        choices, nullable = self._reader.alternatives(schema)
        description = schema.get("description") or (choices[0].get("description") if len(choices) == 1 else "")
        made = Field(key, "json", label, str(description or ""), required, nullable, self._values.get(key, ""))
        if depth >= _MAX_DEPTH or not choices:
            return made
        if len(choices) == 1:
            self._shape(made, choices[0], depth)
        else:
            made.kind = "either"
            made.options = [(str(i), str(c.get("title") or kind_of(c) or "JSON")) for i, c in enumerate(choices)]
            made.value = made.value if made.value in dict(made.options) else "0"
            chosen = choices[int(made.value)]
            made.children = [self.field(chosen, f"{key}|{made.value}", label, required=required, depth=depth + 1)]
        return made

    def _shape(self, made: Field, schema: Json, depth: int) -> None:
        kind, properties = kind_of(schema), _properties(schema)
        made.hint = f"default: {compact_json(schema['default'])[:60]}" if schema.get("default") is not None else ""
        if options := _options(schema):
            made.kind = "select"
            made.options = [(compact_json(o), o if isinstance(o, str) and o else compact_json(o)) for o in options]
        elif kind == "string":
            made.kind, made.send_empty = "text", bool(self._values.get(f"{made.key}!"))
        elif kind in ("number", "integer"):
            made.kind, made.hint = "number", made.hint or ("a whole number" if kind == "integer" else "a number")
        elif kind == "array":
            made.kind = "list"
            made.children = [
                self.field(
                    schema.get("items"), f"{made.key}/{row}", f"{made.label} {n}", required=True, depth=depth + 1
                )
                for n, row in enumerate(made.rows, 1)
            ]
        elif _is_record(schema, depth) and len(properties) <= self._room:
            # Optional objects open on demand, which also ends a recursive schema.
            made.kind, made.value = "object", "open" if made.value or (made.required and not made.nullable) else ""
            needed = schema["required"] if isinstance(schema.get("required"), list) else []
            made.children = [
                self.field(child, _child_key(made.key, name), name, required=name in needed, depth=depth + 1)
                for name, child in (properties.items() if made.value else ())
            ]
            made.children.sort(key=lambda child: not child.required)


def _fill(schema: object, reader: Reader, key: str, value: Any, depth: int) -> dict[str, str]:
    choices, nullable = reader.alternatives(reader.expand(schema))
    if value is None and nullable:
        return {}
    if depth >= _MAX_DEPTH or not choices:
        return {key: pretty_json(value)}
    if len(choices) > 1:
        index = next((i for i, choice in enumerate(choices) if _suits(choice, value)), 0)
        return {key: str(index)} | _fill(choices[index], reader, f"{key}|{index}", value, depth + 1)
    chosen, kind = choices[0], kind_of(choices[0])
    if _options(chosen) or kind in ("number", "integer"):
        return {key: compact_json(value)} if kind in ("number", "integer") or value in _options(chosen) else {}
    if kind == "string":
        return {key: str(value)} if value != "" else {f"{key}!": "on"}
    if kind == "array" and isinstance(value, list):
        filled = {key: ",".join(map(str, range(len(value))))}
        for row, child in enumerate(value):
            filled |= _fill(chosen.get("items"), reader, f"{key}/{row}", child, depth + 1)
        return filled
    if _is_record(chosen, depth) and isinstance(value, dict):
        filled = {key: "open"}
        for name in _properties(chosen).keys() & value.keys():
            filled |= _fill(chosen["properties"][name], reader, _child_key(key, name), value[name], depth + 1)
        return filled
    return {key: pretty_json(value)}


def _suits(schema: Json, value: Any) -> bool:
    if options := _options(schema):
        return value in options
    if isinstance(value, dict):
        return kind_of(schema) == "object" and value.keys() <= (_properties(schema) or value).keys()
    kinds = {str: ("string",), int: ("integer", "number"), float: ("number",), list: ("array",)}
    return kind_of(schema) in kinds.get(type(value), ())


def _options(schema: Json) -> list[Any]:
    if "const" in schema:
        return [schema["const"]]
    if isinstance(values := schema.get("enum"), list) and len(values) <= MAX_OPTIONS:
        return values
    return [True, False] if kind_of(schema) == "boolean" else []


def _properties(schema: Json) -> Json:
    properties = schema.get("properties")
    return properties if isinstance(properties, dict) else {}


def _is_record(schema: Json, depth: int) -> bool:
    """An object whose keys are known. At the top, `properties: {}` is how a tool says that it takes nothing."""
    takes_nothing = schema.get("additionalProperties") is False or (
        depth == 0 and "properties" in schema and not schema.get("additionalProperties")
    )
    return kind_of(schema) == "object" and bool(_properties(schema) or takes_nothing)


def _child_key(key: str, name: str) -> str:
    return f"{key}/{quote(name, safe='')}"


def _parsed(text: str) -> Any:
    try:
        return parse_json(text)
    except ValueError:
        return text
