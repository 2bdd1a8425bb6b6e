"""What changed since the conversation's previous turn."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from bethemodel.core.turn import InternalTurn, Turn
from bethemodel.render.view import View
from bethemodel.see.alignment import Piece, difference
from bethemodel.see.drawing import counted, draw, ends, gist, one_turn
from bethemodel.see.matching import Change, Fate, item_changes, tool_changes

FATES: dict[Fate, str] = {
    "resent": "resent",
    "new": "new",
    "edited": "edited",
    "summary": "summary",
    "dropped": "dropped",
    "replaced": "replaced by a summary",
}
_MARKS = {"same": "{}", "old": "[-{}-]", "new": "{{+{}+}}"}
_SINGLY = 6  # a longer run with one fate is summed up after this many


@dataclass(frozen=True)
class Row:
    fate: Fate
    label: str
    detail: str
    tokens: int
    pieces: Sequence[Piece] = ()

    def __str__(self) -> str:
        edit = "".join(_MARKS[kind].format(text) for kind, text in self.pieces)
        head = f"{FATES[self.fate]}: {self.label} ({counted(self.tokens, 'token')}) {self.detail}".rstrip()
        return "\n    ".join([head, *edit.splitlines()])


def changes(turn: Turn, before: Turn | None = None) -> View:
    """What was resent, added, edited, dropped or summarised since `before`, which defaults to the previous turn."""
    newer = one_turn(turn)
    return _draw_changes(newer, newer.previous if before is None else one_turn(before))


def _draw_changes(turn: InternalTurn, before: InternalTurn | None) -> View:
    found = item_changes(turn, before)
    lead = next((index for index, change in enumerate(found) if change.entry.part != "instructions"), len(found))
    found[lead:lead] = tool_changes(turn, before)
    totals = Counter[Fate]()
    for change in found:
        totals[change.fate] += change.entry.tokens
    if before:
        share = totals["resent"] * 100 // max(1, totals.total() - totals["dropped"] - totals["replaced"])
        title = f"Turn {turn.number} against turn {before.number}: {share}% was sent before"
    else:
        title = f"Turn {turn.number} starts a conversation, so all of it is new"
    head, left_out, tail = ends(list(_runs(found)), 25, 15)
    rows = [_row(run) for run in head], [_row(run) for run in tail]
    gap = f"{counted(left_out, 'more row')} left out" if left_out else ""
    notes = list(_notes(turn, before)) if before else []
    return draw(
        "changes",
        [title, *map(str, rows[0]), gap, *map(str, rows[1]), *notes],
        title=title,
        totals=[(fate, totals[fate]) for fate in FATES if totals[fate]],
        rows=rows,
        gap=gap,
        notes=notes,
        FATES=FATES,
    )


def _runs(found: Sequence[Change]) -> Iterator[list[Change]]:
    """The changes that share each row."""

    def section(change: Change) -> tuple[str, str]:
        return change.fate, change.entry.part.replace("results", "messages")

    for (fate, part), group in groupby(found, section):
        run = list(group)
        if fate == "resent" or (part == "tools" and fate != "edited"):
            yield run
        else:
            head, left_out, tail = ends(run, _SINGLY // 2, _SINGLY // 2)
            yield from ([change] for change in head)
            yield from [run[len(head) : -len(tail)]] if left_out else []
            yield from ([change] for change in tail)


def _row(run: Sequence[Change]) -> Row:
    fate, entry, was = run[0].fate, run[0].entry, run[0].was
    tokens = sum(change.entry.tokens for change in run)
    if len(run) > 1:
        noun = {"tools": "tool", "instructions": "instruction"}.get(entry.part, "item")
        return Row(fate, counted(len(run), noun), gist(", ".join(change.entry.label for change in run[:20])), tokens)
    name = f"tool {entry.label}" if entry.part == "tools" else entry.label
    if was is None or fate == "resent":
        return Row(fate, name, gist(entry.text) or ("[image]" if entry.item and entry.item.images else ""), tokens)
    if was.text == entry.text:
        return Row(fate, name, "The same words, with another id, image or error mark", tokens)
    return Row(fate, name, f"was {counted(was.tokens, 'token')}", tokens, difference(was.text, entry.text))


def _notes(turn: InternalTurn, before: InternalTurn) -> Iterator[str]:
    old, new = before.request, turn.request
    if old.model != new.model:
        yield f"The model changed from {gist(old.model)} to {gist(new.model)}."
    was, now = ([tool.name for tool in request.tools] for request in (old, new))
    if was != now and sorted(was) == sorted(now):
        yield "The tools come in another order, which breaks a prompt cache."
    if stored := sum(item.stored for item in new.items):
        yield f"The server filled in {counted(stored, 'item')}. The client did not send those, but the model gets them."
