"""Reading a client's JSON Schema far enough to make a form. Nothing here fetches, loops for ever or raises."""

from typing import Any, NamedTuple

from bethemodel.core.json_text import Json, compact_json

MAX_OPTIONS = 500
_MAX_MERGED_PARTS = 20
_MAX_CHARACTERS_READ = 2_000_000
_CHARACTERS_PER_PART = 20  # even an empty part is some work
_NUMBER_OF_TYPES = 7  # in JSON Schema


class Alternatives(NamedTuple):
    """The schemas of which a value must fit one. Null is not among them: `nullable` says whether it is allowed."""

    schemas: list[Json]
    nullable: bool


class SchemaReader:
    """Reads the parts of one schema, up to a limit. Past the limit, a part allows anything.

    References let a small schema stand for a vast one, so the size of the request is no bound on the work.
    """

    def __init__(self, root: Json) -> None:
        self._root = root
        self._characters_left = _MAX_CHARACTERS_READ

    def expand(self, schema: object) -> Json:
        """Return the schema with its local `$ref` and its `allOf` merged in."""
        merged: Json = {}
        parts: list[object] = [schema]
        for _ in range(_MAX_MERGED_PARTS):
            if not parts:
                break
            part = parts.pop(0)
            if not isinstance(part, dict):
                continue
            if not self._count_towards_limit(part):
                return {}
            for keyword, value in part.items():
                if keyword == "$ref":
                    parts.append(self._resolve(value))
                elif keyword == "allOf" and isinstance(value, list):
                    parts += value[:_MAX_MERGED_PARTS]
                else:
                    _merge_keyword(merged, keyword, value)
        return merged

    def alternatives(self, schema: Json) -> Alternatives:
        """Split an expanded schema into its alternatives. If there are too many, none is returned."""
        schemas = self._split(schema)
        not_null = [option for option in schemas if option.get("type") != "null"]
        nullable = len(not_null) < len(schemas)
        if len(not_null) > 1 and all("const" in option for option in not_null):
            return Alternatives([{"enum": [option["const"] for option in not_null]}], nullable)
        return Alternatives(not_null, nullable)

    def _split(self, schema: Json) -> list[Json]:
        """Return a schema for each entry of `anyOf`, of `oneOf`, or of a list of types."""
        options = schema.get("anyOf") or schema.get("oneOf")
        if isinstance(options, list) and "properties" not in schema:
            if len(options) > MAX_OPTIONS:
                return []
            shared = {keyword: value for keyword, value in schema.items() if keyword in ("type", "default", "items")}
            return [shared | self.expand(option) for option in options]
        types = schema.get("type")
        if isinstance(types, list) and "enum" not in schema:
            return [schema | {"type": name} for name in types[:_NUMBER_OF_TYPES]]
        return [schema]

    def _count_towards_limit(self, part: Json) -> bool:
        """Take a part's size off what may still be read, and return whether it was within the limit."""
        if self._characters_left > 0:
            self._characters_left -= _CHARACTERS_PER_PART + len(compact_json(part))
        return self._characters_left > 0

    def _resolve(self, reference: object) -> object:
        """Return the part of this schema that a `$ref` points to, or None. An empty registry fetches nothing."""
        from referencing import Registry, Specification  # slow to import, and start() must not wait for it
        from referencing.exceptions import Unresolvable

        if not isinstance(reference, str):
            return None
        resolver = Registry().resolver_with_root(Specification.OPAQUE.create_resource(self._root))
        try:
            return resolver.lookup(reference).contents
        except (Unresolvable, TypeError, ValueError):  # the last two are from a pointer into a number or a list
            return None


def type_of(schema: Json) -> str:
    """Return the type that a schema names or implies, or "" if there is none."""
    if isinstance(schema.get("type"), str):
        return str(schema["type"])
    if "properties" in schema:
        return "object"
    return "array" if "items" in schema else ""


def allowed_values(schema: Json) -> list[Any]:
    """Return every value that a schema allows, if there are few enough to choose from, or else []."""
    if "const" in schema:
        return [schema["const"]]
    values = schema.get("enum")
    if isinstance(values, list) and len(values) <= MAX_OPTIONS:
        return values
    return [True, False] if type_of(schema) == "boolean" else []


def properties_of(schema: Json) -> Json:
    """Return the schemas of an object's properties, by name."""
    properties = schema.get("properties")
    return properties if isinstance(properties, dict) else {}


def has_known_keys(schema: Json, *, is_root: bool) -> bool:
    """Return whether a schema is for an object whose keys are known, even if it has none."""
    if type_of(schema) != "object":
        return False
    if properties_of(schema) or schema.get("additionalProperties") is False:
        return True
    # At the root, `properties: {}` is how a tool says that it takes nothing.
    return is_root and "properties" in schema and not schema.get("additionalProperties")


def _merge_keyword(merged: Json, keyword: str, value: object) -> None:
    """Add a keyword to `merged`. Properties and required names add up; for the rest, the first value wins."""
    earlier = merged.get(keyword)
    if keyword == "properties" and isinstance(value, dict) and isinstance(earlier, dict):
        merged[keyword] = value | earlier
    elif keyword == "required" and isinstance(value, list) and isinstance(earlier, list):
        merged[keyword] = earlier + value
    else:
        merged.setdefault(keyword, value)
