"""Searching within a request."""

from collections.abc import Iterator
from dataclasses import dataclass

from bethemodel.core.json_text import pretty_json
from bethemodel.core.request import Part, Request
from bethemodel.core.turn import Turn
from bethemodel.render.view import View
from bethemodel.see.drawing import counted, definition, draw, gist, label, one_turn, shortened, some_text, words_of

MAX_PLACES, MAX_EXCERPTS, AROUND = 30, 3, 70


@dataclass(frozen=True)
class Place:
    part: Part
    label: str
    path: str
    count: int
    excerpts: list[tuple[str, str, str]]  # before, the match, after


def search(turn: Turn, text: str) -> View:
    """Where `text` occurs in what the model is given. It is taken literally, and case is ignored."""
    request, wanted = one_turn(turn).request, _folded(some_text(text))
    places: list[Place] = []
    total = holders = 0
    for part, name, path, words in _texts(request) if wanted else ():
        folded = _folded(words)
        if count := folded.count(wanted):
            total, holders = total + count, holders + 1
            if holders <= MAX_PLACES:
                places.append(Place(part, name, path, count, list(_excerpts(words, folded, wanted))))
    quoted = f"“{shortened(some_text(text), 60)}”"
    title = f"{quoted} occurs {counted(total, 'time')} in {counted(holders, 'place')}"
    title = title if total else f"{quoted} is not in this request" if wanted else "Give some text to search for"
    note = f"Showing the first {MAX_PLACES} places. Search for more words to narrow it." if holders > MAX_PLACES else ""
    lines = [title]
    for place in places:
        lines.append(f"{place.path} ({place.label}): {counted(place.count, 'time')}")
        lines += [f"    {gist(f'{before}[{match}]{after}', 300)}" for before, match, after in place.excerpts]
    return draw("search", [*lines, note], title=title, places=places, note=note)


def _folded(text: str) -> str:
    """Lower case of the same length, so that a position means the same in both. Two letters need help with that."""
    return text.replace("İ", "i").lower().replace("ς", "\N{GREEK SMALL LETTER SIGMA}")


def _texts(request: Request) -> Iterator[tuple[Part, str, str, str]]:
    for item in request.items:
        words = words_of(item) if "\\u" in item.text else item.text
        yield item.part, label(item), item.place, f"{item.name} {words}" if item.name else words
    for tool in request.tools:
        yield "tools", f"tool {gist(tool.name, 40)}", tool.place, f"{tool.name}\n{definition(tool)}"
    if request.output_schema is not None:
        yield "instructions", "output schema", "schema", pretty_json(request.output_schema)


def _excerpts(words: str, folded: str, wanted: str) -> Iterator[tuple[str, str, str]]:
    done = 0
    for _ in range(MAX_EXCERPTS):
        if (at := folded.find(wanted, done)) < 0:
            return
        start, end = max(done, at - AROUND), at + len(wanted)
        done = end + AROUND
        before, after = "…" * (start > 0) + words[start:at], words[end:done] + "…" * (done < len(words))
        yield before, shortened(words[at:end], 100), after
