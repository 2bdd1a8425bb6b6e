"""One JSON value, written as a change to another. Each request repeats the last, so whole copies grow as a square."""

from typing import Any

from bethemodel.core.json_text import Json

_MAX_LENGTH = 1_000_000  # a few lines that each copy a list twice could otherwise fill the memory


def between(old: Any, new: Any) -> Json | None:
    """None if they are the same. Values are compared by repr, since == takes True for 1 and ignores key order."""
    if old == new and repr(old) == repr(new):
        return None
    if isinstance(old, dict) and isinstance(new, dict):
        return {"object": {key: between(old[key], new[key]) if key in old else {"value": new[key]} for key in new}}
    if isinstance(old, list) and isinstance(new, list):
        return {"array": _pieces(old, new)}
    return {"value": new}


def apply(old: Any, change: Any) -> Any:
    match change, old:
        case None, _:
            return old
        case {"value": value}, _:
            return value
        case {"object": dict(members)}, dict() if all(key in old or members[key] for key in members):
            return {key: apply(old.get(key), member) for key, member in members.items()}
        case {"array": list(pieces)}, list():
            new: list[Any] = []
            for piece in pieces:
                match piece:
                    case [int(start), int(stop)] if 0 <= start < stop <= len(old) and len(new) < _MAX_LENGTH:
                        new += old[start:stop]
                    case {"value": value}:
                        new.append(value)
                    case _:
                        raise ValueError("it copies something that the earlier turn does not have")
            return new
    raise ValueError("its request does not fit the earlier turn that it builds on")


def _pieces(old: list[Any], new: list[Any]) -> list[Any]:
    before = [repr(value) for value in old]
    places = {text: index for index, text in reversed(list(enumerate(before)))}
    pieces: list[Any] = []
    for value in new:
        text, run = repr(value), pieces[-1] if pieces else None
        if isinstance(run, list) and run[1] < len(before) and before[run[1]] == text:
            run[1] += 1
        else:
            pieces.append([places[text], places[text] + 1] if text in places else {"value": value})
    return pieces
