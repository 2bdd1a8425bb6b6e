"""The view of where some text occurs in a request."""

from collections.abc import Iterator
from dataclasses import dataclass

from bethemodel.core.request import Part, Request
from bethemodel.core.turn import Turn, internal
from bethemodel.i18n import _, ngettext
from bethemodel.render.formatting import one_line
from bethemodel.render.view import View
from bethemodel.see.arguments import require_text
from bethemodel.see.item_text import item_label, item_text, tool_text
from bethemodel.see.rendering import render_view
from bethemodel.see.shortening import cut_middle

MAX_RESULTS = 30
MAX_EXCERPTS = 3
CONTEXT_CHARACTERS = 70


@dataclass(frozen=True)
class Source:
    """An item, a tool or the output schema, as text to search. `path` is where it is in the request's JSON."""

    part: Part
    label: str
    path: str
    text: str


@dataclass(frozen=True)
class Excerpt:
    """One match, with the text on each side of it."""

    before: str
    match: str
    after: str


@dataclass(frozen=True)
class Result:
    """A source in which the text occurs `count` times, and the first few of those."""

    source: Source
    count: int
    excerpts: list[Excerpt]


def search(turn: Turn, text: str) -> View:
    """Show where `text` occurs in what the model is given. It is taken literally, and case is ignored."""
    request = internal(turn).request
    text = require_text(text)
    results = _find(request, text) if text else []
    shown = results[:MAX_RESULTS]
    title = _title(text, results)
    note = ""
    if len(results) > MAX_RESULTS:
        note = _("Showing the first {count} places. Search for more words to narrow it.").format(count=MAX_RESULTS)

    lines = [title]
    for result in shown:
        times = ngettext("{count:,} time", "{count:,} times", result.count).format(count=result.count)
        lines.append(f"{result.source.path} ({result.source.label}): {times}")
        for excerpt in result.excerpts:
            lines.append("    " + one_line(f"{excerpt.before}[{excerpt.match}]{excerpt.after}", 300))
    return render_view("search", [*lines, note], title=title, results=shown, note=note)


def _find(request: Request, text: str) -> list[Result]:
    wanted = _lower_case(text)
    results = []
    for source in _sources(request):
        searchable = _lower_case(source.text)
        count = searchable.count(wanted)
        if count:
            results.append(Result(source, count, _excerpts(source.text, searchable, wanted)))
    return results


def _title(text: str, results: list[Result]) -> str:
    if not text:
        return _("Give some text to search for")
    count = sum(result.count for result in results)
    if not results:
        title = _("“{text}” is not in this request")
    elif len(results) == 1:
        title = ngettext(
            "“{text}” occurs {count:,} time in 1 place", "“{text}” occurs {count:,} times in 1 place", count
        )
    else:
        title = _("“{text}” occurs {count:,} times in {places:,} places")
    return title.format(text=cut_middle(text, 60), count=count, places=len(results))


def _lower_case(text: str) -> str:
    """Return lower case of the same length, so that a position means the same in both.

    Two letters need help: İ would become two characters, and the lower case of Σ depends on its place in a word.
    """
    return text.replace("İ", "i").lower().replace("ς", "\N{GREEK SMALL LETTER SIGMA}")


def _sources(request: Request) -> Iterator[Source]:
    for item in request.items:
        # Arguments are searched as they were sent, unless escapes hide their letters.
        text = item_text(item) if "\\u" in item.text else item.text
        if item.name:
            text = f"{item.name} {text}"
        yield Source(item.part, item_label(item), item.json_path, text)
    for tool in request.tools:
        label = _("tool {name}").format(name=one_line(tool.name, 40))
        yield Source("tools", label, tool.json_path, f"{tool.name}\n{tool_text(tool)}")
    if output_text := request.output_text():
        yield Source("instructions", _("output schema"), "schema", output_text)


def _excerpts(text: str, searchable: str, wanted: str) -> list[Excerpt]:
    """Return the first matches, in excerpts that do not overlap. `searchable` is `text` in lower case."""
    excerpts: list[Excerpt] = []
    end = 0
    while len(excerpts) < MAX_EXCERPTS:
        match_start = searchable.find(wanted, end)
        if match_start < 0:
            break
        match_end = match_start + len(wanted)
        start = max(end, match_start - CONTEXT_CHARACTERS)
        end = match_end + CONTEXT_CHARACTERS
        before = text[start:match_start]
        if start > 0:
            before = "…" + before
        after = text[match_end:end]
        if end < len(text):
            after += "…"
        excerpts.append(Excerpt(before, cut_middle(text[match_start:match_end], 100), after))
    return excerpts
