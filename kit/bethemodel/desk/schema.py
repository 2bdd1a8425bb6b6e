"""Reading a stranger's JSON Schema far enough to draw a form. Nothing here fetches, loops or raises."""

from typing import Any
from urllib.parse import unquote

from bethemodel.core.json_text import Json, compact_json

MAX_OPTIONS = 500
_MAX_HOPS = 20
_ALLOWANCE = 2_000_000  # characters


class Reader:
    """References let a small schema stand for a vast one. So only so much is read, and the rest allows anything."""

    def __init__(self, root: Json) -> None:
        self._root, self._allowance = root, _ALLOWANCE

    def expand(self, schema: object) -> Json:
        """The schema with its local `$ref` and `allOf` merged in."""
        merged: Json = {}
        waiting: list[object] = [schema]
        for _ in range(_MAX_HOPS):
            if not waiting:
                break
            if not isinstance(part := waiting.pop(0), dict):
                continue
            if not self._afford(part):
                return {}
            for key, value in part.items():
                if key == "$ref":
                    waiting.append(self._target(value))
                elif key == "allOf" and isinstance(value, list):
                    waiting += value[:_MAX_HOPS]
                elif key == "properties" and isinstance(value, dict) and isinstance(merged.get(key), dict):
                    merged[key] = value | merged[key]
                elif key == "required" and isinstance(value, list) and isinstance(merged.get(key), list):
                    merged[key] = merged[key] + value
                else:
                    merged.setdefault(key, value)
        return merged

    def alternatives(self, schema: Json) -> tuple[list[Json], bool]:
        """The shapes that a value may take, null aside, and whether it may be null. Too many count as none."""
        options = schema.get("anyOf") or schema.get("oneOf")
        if isinstance(options, list) and "properties" not in schema:
            shared = {key: value for key, value in schema.items() if key in ("type", "default", "items")}
            shapes = [shared | self.expand(option) for option in options] if len(options) <= MAX_OPTIONS else []
        elif isinstance(names := schema.get("type"), list) and "enum" not in schema:
            shapes = [schema | {"type": name} for name in names[:7]]  # JSON Schema has seven types
        else:
            shapes = [schema]
        solid = [shape for shape in shapes if shape.get("type") != "null"]
        nullable = len(solid) < len(shapes)
        if len(solid) > 1 and all("const" in shape for shape in solid):
            return [{"enum": [shape["const"] for shape in solid]}], nullable
        return solid, nullable

    def _afford(self, part: Json) -> bool:
        if self._allowance > 0:
            self._allowance -= 20 + len(compact_json(part))  # even an empty part is some work
        return self._allowance > 0

    def _target(self, reference: object) -> Any:
        if not isinstance(reference, str) or not (reference == "#" or reference.startswith("#/")):
            return None
        node: Any = self._root
        for step in reference.split("/")[1:]:
            step = unquote(step).replace("~1", "/").replace("~0", "~")
            if isinstance(node, list):
                node = node[int(step)] if step.isdecimal() and len(step) < 9 and int(step) < len(node) else None
            else:
                node = node.get(step) if isinstance(node, dict) else None
        return node


def kind_of(schema: Json) -> str:
    if isinstance(name := schema.get("type"), str):
        return name
    return "object" if "properties" in schema else "array" if "items" in schema else ""
