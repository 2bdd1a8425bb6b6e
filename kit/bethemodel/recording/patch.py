"""Writing one JSON value as a patch to another.

Each request repeats the one before it, so whole copies would grow with the square of a conversation's length. A patch
is one of these:

    null                        the old value
    {"value": V}                V
    {"object": {KEY: PATCH}}    an object with just these keys, each a patch to the old object's value
    {"array": [PIECE]}          these pieces, joined. Each is {"value": V}, or [START, STOP], a slice of the old array
"""

import operator
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from bethemodel.core.json_text import Json
from bethemodel.i18n import _

_MAX_ARRAY_LENGTH = 1_000_000  # a few lines that each copy a list twice could otherwise fill the memory


class PatchError(ValueError):
    """A patch does not fit the value that it is applied to."""


def make_patch(old: Any, new: Any) -> Json | None:
    """Return the patch that turns `old` into `new`, which is None if they are the same."""
    if old is new:
        return None
    if old == new and repr(old) == repr(new):  # == alone takes True for 1, and ignores the order of keys
        return None
    if isinstance(old, dict) and isinstance(new, dict):
        members = {key: make_patch(old[key], value) if key in old else {"value": value} for key, value in new.items()}
        return {"object": members}
    if isinstance(old, list) and isinstance(new, list):
        return {"array": _make_pieces(old, new)}
    return {"value": new}


def apply_patch(old: Any, patch: Any) -> Any:
    """Return the new value, which shares its unchanged parts with `old`. Raises PatchError if they do not fit."""
    match patch:
        case None:
            return old
        case {"value": value}:
            return value
        case {"object": dict(members)} if isinstance(old, dict) and all(key in old or members[key] for key in members):
            return {key: apply_patch(old.get(key), member) for key, member in members.items()}
        case {"array": list(pieces)} if isinstance(old, list):
            return _join_pieces(old, pieces)
    raise PatchError(_("Its request does not fit the earlier turn that it builds on."))


def count_shared_objects(old: Sequence[object], new: Sequence[object]) -> int:
    """Count the very same objects with which two sequences start. It is quick, since none is looked into."""
    return sum(takewhile(bool, map(operator.is_, old, new)))


def _make_pieces(old: list[Any], new: list[Any]) -> list[Any]:
    """Describe `new` as slices of `old`, each as long as it can be, and the values that `old` does not have."""
    resent = count_shared_objects(old, new)  # a long conversation's history, which is not compared again
    old_texts = {index: repr(old[index]) for index in range(resent, len(old))}
    first_index: dict[str, int] = {}
    for index, text in old_texts.items():
        first_index.setdefault(text, index)

    pieces: list[Any] = [[0, resent]] if resent else []
    for value in new[resent:]:
        text = repr(value)
        match pieces[-1:]:
            case [[start, stop]] if stop < len(old) and old_texts[stop] == text:
                pieces[-1] = [start, stop + 1]
            case _ if text in first_index:
                pieces.append([first_index[text], first_index[text] + 1])
            case _:
                pieces.append({"value": value})
    return pieces


def _join_pieces(old: list[Any], pieces: list[Any]) -> list[Any]:
    new: list[Any] = []
    for piece in pieces:
        match piece:
            case [int(start), int(stop)] if 0 <= start < stop <= len(old) and len(new) < _MAX_ARRAY_LENGTH:
                new += old[start:stop]
            case {"value": value}:
                new.append(value)
            case _:
                raise PatchError(_("Its request copies something that the earlier turn does not have."))
    return new
