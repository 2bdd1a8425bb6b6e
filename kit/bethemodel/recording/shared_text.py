"""Storing once the long text that a reply's chunks repeat.

A Responses stream sends the request's tools and instructions back three times in every turn. So a chunk may be stored
as a list of pieces, each of which is either text or an index into its line's `shared` texts.
"""

import json
import re
from collections.abc import Iterable, Sequence

from bethemodel.i18n import _
from bethemodel.recording.patch import PatchError

StoredChunk = str | tuple[str | int, ...]

_MIN_SHARED_CHARACTERS = 2000
_REPEATED_KEY = re.compile(r'"(?:instructions|tools|text)":')
_DECODER = json.JSONDecoder()


def split_chunks(chunks: Iterable[str]) -> tuple[tuple[StoredChunk, ...], list[str]]:
    """Return the chunks as they are stored, and the shared texts that they refer to."""
    indexes: dict[str, int] = {}
    return tuple(_split_chunk(chunk, indexes) for chunk in chunks), list(indexes)


def join_chunks(chunks: Iterable[StoredChunk], shared: Sequence[str]) -> list[str]:
    """Return the chunks as they were sent. Raises PatchError if one refers to a text that is not there."""

    def text_of(piece: str | int) -> str:
        if isinstance(piece, str):
            return piece
        if not 0 <= piece < len(shared):
            raise PatchError(_("What it sent refers to a shared text that it does not have."))
        return shared[piece]

    return [chunk if isinstance(chunk, str) else "".join(map(text_of, chunk)) for chunk in chunks]


def _split_chunk(chunk: str, indexes: dict[str, int]) -> StoredChunk:
    pieces: list[str | int] = []
    done = 0  # how much of the chunk is in `pieces`
    position = 0
    while len(chunk) > _MIN_SHARED_CHARACTERS and (key := _REPEATED_KEY.search(chunk, position)):
        try:
            _value, position = _DECODER.raw_decode(chunk, key.end())
        except ValueError:
            break
        if position - key.end() >= _MIN_SHARED_CHARACTERS:
            index = indexes.setdefault(chunk[key.end() : position], len(indexes))
            pieces += [chunk[done : key.end()], index]
            done = position
    return (*pieces, chunk[done:]) if pieces else chunk
