"""Laying JSON out for a narrow column. The indent is one space, and a closing bracket shares the last line."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from bethemodel.core.json_text import Json, compact_json
from bethemodel.i18n import _

MAX_LINES = 90
MAX_STRING_CHARACTERS = 90
_WIDTH_CHARACTERS = 30
_MAX_CHILDREN_ON_ONE_LINE = 3


class Line(NamedTuple):
    """One line of JSON. Its key is apart from its value, so that it can have another colour."""

    depth: int
    key: str
    value: str


def lay_out(members: Json) -> list[Line]:
    """Return the lines for an object's members, without its braces. A member whose value is None is left out."""
    lines: list[Line] = []
    for name, value in members.items():
        if value is None:
            continue
        for line in _value_lines(value, _key_text(name), depth=0, ending=""):
            if len(lines) == MAX_LINES:
                return [*lines, Line(0, "", _("… the rest is left out"))]
            lines.append(line)
    return lines


def _value_lines(value: Any, key: str, depth: int, ending: str) -> Iterator[Line]:
    """Yield the lines of one value. `key` goes in front of it, and `ending` is the comma or brackets after it."""
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict):
        yield from _value_lines(value[0], key + "[", depth, "]" + ending)  # [{ on one line, to save an indent
    elif _needs_several_lines(value, key, depth):
        yield from _container_lines(value, key, depth, ending)
    else:
        if isinstance(value, str) and len(value) > MAX_STRING_CHARACTERS:
            value = value[:MAX_STRING_CHARACTERS] + "…"
        yield Line(depth, key, compact_json(value) + ending)


def _needs_several_lines(value: Any, key: str, depth: int) -> bool:
    if not isinstance(value, dict | list) or not value:
        return False
    return len(value) > _MAX_CHILDREN_ON_ONE_LINE or depth + len(key + compact_json(value)) > _WIDTH_CHARACTERS


def _container_lines(container: Json | list[Any], key: str, depth: int, ending: str) -> Iterator[Line]:
    """Yield the lines of an object or a list. With no key, its opening bracket shares its first child's line."""
    opening, closing = ("{", "}") if isinstance(container, dict) else ("[", "]")
    lines = _children_lines(container, depth + 1, closing + ending)
    if key:
        yield Line(depth, key, opening)
    else:
        first = next(lines)
        yield Line(depth, opening + first.key, first.value)
    yield from lines


def _children_lines(container: Json | list[Any], depth: int, last_ending: str) -> Iterator[Line]:
    if isinstance(container, dict):
        children = ((_key_text(name), child) for name, child in container.items())
    else:
        children = (("", child) for child in container)
    for number, (key, child) in enumerate(children, 1):
        yield from _value_lines(child, key, depth, last_ending if number == len(container) else ",")


def _key_text(name: str) -> str:
    return f"{compact_json(name[:MAX_STRING_CHARACTERS])}: "
