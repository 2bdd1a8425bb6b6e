"""Reading a request's fields. Null means absent, and a wrong type is a 400 that names the place."""

from collections.abc import Iterator
from typing import Any, TypeVar

from bethemodel.core.jsontext import Json, compact
from bethemodel.core.reply import Refused
from bethemodel.core.request import Image, Item

T = TypeVar("T")

_TYPE_NAMES: dict[type, str] = {
    str: "a string",
    int: "an integer",
    bool: "true or false",
    list: "an array",
    dict: "an object",
}


def invalid(place: str, problem: str) -> Refused:
    return Refused(400, f"'{place}' {problem}", param=place)


def optional(node: Json, key: str, kind: type[T], place: str = "") -> T | None:
    value = node.get(key)
    if value is None or type(value) is kind:
        return value
    raise invalid(_join(place, key), f"must be {_TYPE_NAMES[kind]}.")


def required(node: Json, key: str, kind: type[T], place: str = "") -> T:
    if (value := optional(node, key, kind, place)) is None:
        raise invalid(_join(place, key), "is required.")
    return value


def string(node: Json, key: str, place: str = "") -> str:
    return optional(node, key, str, place) or ""


def objects(node: Json, key: str, place: str = "") -> Iterator[tuple[str, Json]]:
    """Each object in an array, with its place."""
    array = _join(place, key)
    for index, child in enumerate(optional(node, key, list, place) or ()):
        if not isinstance(child, dict):
            raise invalid(f"{array}[{index}]", "must be an object.")
        yield f"{array}[{index}]", child


def as_text(value: Any) -> str:
    """Past arguments and results stay as they were sent, whether or not they are valid."""
    return value if isinstance(value, str) else "" if value is None else compact(value)


def unknown(node: Any, role: str, place: str) -> Item:
    return Item("unknown", role, place, compact(node))


def image_at(url: str) -> Image:
    header, _, data = url.partition(",")
    if header.startswith("data:") and header.endswith(";base64"):
        return Image(header.removeprefix("data:").partition(";")[0], data)
    return Image(url=url)


def _join(place: str, key: str) -> str:
    return f"{place}.{key}" if place else key
