"""Making a line's request from its patch, with work only for the items and tools that the patch adds.

The rest are the earlier request's own objects. Validating them again in every turn would make the time and the memory
to load a conversation grow with the square of its length.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from bethemodel._system.stored_files import StoredFileError, validate
from bethemodel.core.json_text import Json
from bethemodel.core.request import Request
from bethemodel.recording.models.request import StoredRequest

T = TypeVar("T")


def read_request(whole: Json, patch: Any, base: Request | None, source: str) -> Request:
    """Return the request whose JSON is `whole`, which `patch` made from `base`. May raise StoredFileError."""
    if base is None:
        return _validate(whole, source)
    if patch is None:
        return base
    if "value" in patch:
        return _validate(whole, source)
    item_pieces = _pieces(patch["object"], "items", len(base.items))
    tool_pieces = _pieces(patch["object"], "tools", len(base.tools))
    only_new = dict(whole)
    for key, pieces in (("items", item_pieces), ("tools", tool_pieces)):
        if pieces is not None:
            only_new[key] = [piece["value"] for piece in pieces if isinstance(piece, dict)]
    try:
        request = _validate(only_new, source)
    except StoredFileError:
        return _validate(whole, source)  # this raises too, and names the item by its place in the whole request
    items = _join(item_pieces, base.items, request.items)
    return replace(request, items=items, tools=_join(tool_pieces, base.tools, request.tools))


def _validate(request_json: Json, source: str) -> Request:
    # It is validated under its key, so that an error names request.items[0] and not only items[0].
    return validate({"request": request_json}, dict[str, StoredRequest], source)["request"].to_core()


def _pieces(members: Json, key: str, old_length: int) -> list[Any] | None:
    """Return the pieces of which a patch makes one of the request's arrays, or None if it is wholly new."""
    if key not in members:
        return None
    if members[key] is None:
        return [[0, old_length]]
    return None if "value" in members[key] else members[key].get("array")


def _join(pieces: list[Any] | None, old: Sequence[T], new: Sequence[T]) -> tuple[T, ...]:
    if pieces is None:
        return tuple(new)
    unused = iter(new)
    joined: list[T] = []
    for piece in pieces:
        if isinstance(piece, dict):
            joined.append(next(unused))
        else:
            start, stop = piece
            joined += old[start:stop]
    return tuple(joined)
