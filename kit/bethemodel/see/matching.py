"""Deciding what became of each item and tool between two requests."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from bethemodel.core.json_text import pretty_json
from bethemodel.core.reply import Reply
from bethemodel.core.request import Item, Part
from bethemodel.core.turn import InternalTurn
from bethemodel.see.alignment import align
from bethemodel.see.drawing import definition, gist, label, words_of
from bethemodel.tokens.count import count_text

Fate = Literal["resent", "new", "edited", "summary", "dropped", "replaced"]

_LOOK_AHEAD = 8
_SAYS_SUMMARY = re.compile(r"\bsummary\b", re.IGNORECASE)
_TERM = re.compile(r"[A-Za-z0-9_]+|\S")


@dataclass(frozen=True)
class Entry:
    """An item or a tool, without what agents rewrite harmlessly: cache marks, spacing in arguments, empty text."""

    part: Part
    label: str
    text: str
    tokens: int
    item: Item | None = None
    blocks: int = 1

    @property
    def key(self) -> Hashable:
        return (self.label, self.text.strip(), self.item and (self.item.call_id, self.item.images, self.item.failed))

    @property
    def call(self) -> tuple[str, str] | None:
        return (self.item.kind, self.item.call_id) if self.item and self.item.call_id else None

    @cached_property
    def terms(self) -> set[str]:
        return set(_TERM.findall(self.text[:400].lower()))


@dataclass(frozen=True)
class Change:
    fate: Fate
    entry: Entry
    was: Entry | None = None


def item_changes(turn: InternalTurn, before: InternalTurn | None) -> list[Change]:
    old, new = _entries(before) if before else [], _entries(turn)
    summaries = _summaries(turn, before)
    changes: list[Change] = []
    for same, a, b in align([entry.key for entry in old], [entry.key for entry in new]):
        gone, come = old[a.start : a.stop], new[b.start : b.stop]
        changes += [Change("resent", entry) for entry in come] if same else _paired(gone, come, summaries)
    if not any(change.fate == "dropped" for change in changes):
        return changes
    # The message that a user typed last is no summary, whatever words it has.
    found = [_is_summary(change, summaries, change.entry is not new[-1]) for change in changes] if new else []
    if not any(found):
        return changes
    return [
        replace(change, fate="summary")
        if is_summary
        else replace(change, fate="replaced")
        if change.fate == "dropped" and change.entry.part != "instructions"
        else change
        for change, is_summary in zip(changes, found, strict=True)
    ]


def tool_changes(turn: InternalTurn, before: InternalTurn | None) -> list[Change]:
    old, new = _tools(before) if before else {}, _tools(turn)
    changes = [Change("dropped", entry) for name, entry in old.items() if name not in new]
    for name, entry in new.items():
        was = old.get(name)
        changes.append(Change("new" if was is None else "resent" if was.text == entry.text else "edited", entry, was))
    return sorted(changes, key=lambda change: change.fate != "resent")


def _tools(turn: InternalTurn) -> dict[str, Entry]:
    return {
        tool.name: Entry("tools", gist(tool.name, 60), definition(tool), tokens)
        for tool, tokens in zip(turn.request.tools, turn.tokens.by_tool, strict=True)
    }


def _entries(turn: InternalTurn) -> list[Entry]:
    """The blocks of one message of instructions are one entry, since an agent may join them into a string."""
    groups: list[list[tuple[Item, int]]] = []
    for item, tokens in zip(turn.request.items, turn.tokens.by_item, strict=True):
        if item.kind == "text" and not item.text and not item.images:
            continue
        if groups and item.continues and item.part == groups[-1][0][0].part == "instructions":
            groups[-1].append((item, tokens))
        else:
            groups.append([(item, tokens)])
    entries = []
    for group in groups:
        first, text = group[0][0], "\n\n".join(words_of(item) for item, _ in group)
        entries.append(Entry(first.part, label(first), text, sum(tokens for _, tokens in group), first, len(group)))
    if turn.request.output_schema is not None:
        schema = pretty_json(turn.request.output_schema)
        entries.insert(0, Entry("instructions", "output schema", schema, count_text(schema)))
    return entries


def _paired(old: Sequence[Entry], new: Sequence[Entry], summaries: Sequence[str]) -> Iterator[Change]:
    """Within a stretch that differs, tell an edit from one entry dropped and another added."""
    by_call = {entry.call: index for index, entry in enumerate(old) if entry.call}
    alone = len(old) == len(new) == 1
    done = 0
    added: list[Change] = []
    for entry in new:
        nearby = range(done, min(done + _LOOK_AHEAD, len(old)))
        index = by_call.get(entry.call, -1) if entry.call else -1
        if index < done and (entry.part == "instructions" or not _holds(entry, summaries)):
            index = next((i for i in nearby if _alike(old[i], entry, alone)), -1)
        if index < done:
            added.append(Change("new", entry))
            continue
        yield from (Change("dropped", gone) for gone in old[done:index])
        yield from added
        yield Change("resent" if _harmless(old[index], entry) else "edited", entry, old[index])
        done, added = index + 1, []
    yield from (Change("dropped", gone) for gone in old[done:])
    yield from added


def _alike(old: Entry, new: Entry, alone: bool) -> bool:
    if old.label != new.label:
        return False
    if alone or new.part == "instructions":
        return True
    # Two calls with different ids are two calls, however alike they look.
    return not new.call and len(old.terms & new.terms) * 2 > len(old.terms | new.terms)


def _harmless(old: Entry, new: Entry) -> bool:
    return old.blocks != new.blocks and "".join(old.text.split()) == "".join(new.text.split())


def _summaries(turn: InternalTurn, before: InternalTurn | None) -> list[str]:
    """How each reply that may be a summary begins. Agents wrap a summary, and some take out its <summary> tags."""
    starts: list[str] = []
    earlier = turn.previous or before
    while earlier and before and earlier.number >= before.number and len(starts) < 10:
        order = "".join(item.text[:2000] for item in earlier.request.items[-1:])
        asked = earlier.request.purpose == "compaction" or "summar" in order.lower()
        if asked and isinstance(earlier.outcome, Reply):
            starts.append(earlier.outcome.text.rpartition("<summary>")[2].partition("</summary>")[0].strip()[:200])
        earlier = earlier.previous
    return list(filter(None, starts))


def _holds(entry: Entry, summaries: Sequence[str]) -> bool:
    return any(start in entry.text for start in summaries)


def _is_summary(change: Change, summaries: Sequence[str], may_guess: bool) -> bool:
    entry = change.entry
    if change.fate not in ("new", "edited") or not entry.item or entry.item.kind != "text":
        return False
    if change.was:
        return _holds(entry, summaries) and not _holds(change.was, summaries)
    guessed = may_guess and entry.item.role != "assistant" and bool(_SAYS_SUMMARY.search(entry.text[:200]))
    return guessed or entry.item.name == "summary" or _holds(entry, summaries)
