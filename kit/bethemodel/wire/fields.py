"""Reading a request's fields. Null means absent, and a wrong type is a 400 that names the place."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from bethemodel.core.json_text import Json, compact_json, parse_json
from bethemodel.core.reply import RequestError
from bethemodel.core.request import Image, Item
from bethemodel.wire.blobs import without_blobs

T = TypeVar("T")

_TYPE_NAMES: dict[type, str] = {
    str: "a string",
    int: "an integer",
    bool: "true or false",
    list: "an array",
    dict: "an object",
}


def invalid(place: str, problem: str) -> RequestError:
    return RequestError(400, f"'{place}' {problem}", param=place)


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


def parts(node: Json, key: str, place: str = "") -> Iterator[tuple[str, Json | str]]:
    """Content is a string or an array of objects. This gives the string unless it is empty, or else each object."""
    content = node.get(key)
    if isinstance(content, str):
        if content:
            yield place or key, content
    elif content is None or isinstance(content, list):
        yield from objects(node, key, place)
    else:
        raise invalid(_join(place, key), "must be a string or an array.")


def one_message(items: Iterable[Item]) -> list[Item]:
    return [replace(item, continues=True) if index else item for index, item in enumerate(items)]


def one_result(content: Iterable[Item], role: str, place: str, call_id: str) -> Item:
    pieces = list(content)
    text = "\n".join(piece.text for piece in pieces if piece.text)
    images = tuple(image for piece in pieces for image in piece.images)
    return Item("result", role, place, text, call_id=call_id, images=images)


def as_object(arguments: str) -> Json:
    """For a field that can carry only an object. Anything else is wrapped, so that it is the agent that objects."""
    with contextlib.suppress(ValueError):
        if isinstance(value := parse_json(arguments.strip() or "{}"), dict):
            return value
    return {"INVALID_JSON": arguments}


def as_text(value: Any) -> str:
    """Past arguments and results stay as they were sent, whether or not they are valid."""
    return value if isinstance(value, str) else "" if value is None else compact_json(value)


def unknown(node: Any, role: str, place: str) -> Item:
    images: list[Image] = []
    text = compact_json(without_blobs(node, images))
    return Item("unknown", role, place, text, images=tuple(images))


def _join(place: str, key: str) -> str:
    return f"{place}.{key}" if place else key
