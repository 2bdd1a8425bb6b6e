"""Deciding what happened to each item and tool between two requests."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from bethemodel.core.reply import Reply
from bethemodel.core.summaries import may_quote_summary
from bethemodel.core.turn import InternalTurn
from bethemodel.see.alignment import align
from bethemodel.see.entries import Entry, item_entries, tool_entries

# "replaced" is an entry that was dropped for a summary, and "summary" is the entry that took its place.
Status = Literal["resent", "new", "edited", "summary", "dropped", "replaced"]

_LOOK_AHEAD_ENTRIES = 8
_MAX_SUMMARIES = 10
_OPENING_CHARACTERS = 200
# These two read other agents' prompts. The kit's own agent marks its requests for a summary with their purpose.
_ASKS_FOR_SUMMARY = re.compile("summar", re.IGNORECASE)
_CALLS_ITSELF_SUMMARY = re.compile(r"\bsummary\b", re.IGNORECASE)


@dataclass(frozen=True)
class Change:
    """What happened to one entry. `old` is its earlier version, where one was found."""

    status: Status
    entry: Entry
    old: Entry | None = None


def tool_changes(turn: InternalTurn, before: InternalTurn | None) -> list[Change]:
    """Compare the tools by name. Those that were resent come first."""
    old_tools = tool_entries(before) if before else {}
    new_tools = tool_entries(turn)
    resent = []
    others = [Change("dropped", entry) for name, entry in old_tools.items() if name not in new_tools]
    for name, entry in new_tools.items():
        old = old_tools.get(name)
        if old is None:
            others.append(Change("new", entry))
        elif old.text == entry.text:
            resent.append(Change("resent", entry, old))
        else:
            others.append(Change("edited", entry, old))
    return resent + others


def item_changes(turn: InternalTurn, before: InternalTurn | None) -> list[Change]:
    """Compare the items, in their order. With no turn `before`, all of them are new."""
    old = item_entries(before) if before else []
    new = item_entries(turn)
    summaries = _summary_openings(turn, before) if before else []
    changes: list[Change] = []
    for span in align([entry.key for entry in old], [entry.key for entry in new]):
        if span.equal:
            changes += [Change("resent", entry) for entry in new[span.new]]
        else:
            changes += _pair_entries(old[span.old], new[span.new], summaries)
    if new and any(change.status == "dropped" for change in changes):
        return _mark_summaries(changes, summaries, last_entry=new[-1])
    return changes


def _pair_entries(old: Sequence[Entry], new: Sequence[Entry], summaries: Sequence[str]) -> list[Change]:
    """Within a span that differs, tell an edit from one entry that was dropped and another that was added."""
    index_by_call = {entry.call_key: index for index, entry in enumerate(old) if entry.call_key}
    only_pair = len(old) == len(new) == 1
    changes: list[Change] = []
    added: list[Change] = []  # these wait, so that they come after the entries that were dropped at the same place
    next_old = 0
    for entry in new:
        index = index_by_call.get(entry.call_key) if entry.call_key else None
        if index is not None and index < next_old:
            index = None
        is_summary = entry.part != "instructions" and _contains_any(entry, summaries)
        if index is None and not is_summary:
            nearby = range(next_old, min(next_old + _LOOK_AHEAD_ENTRIES, len(old)))
            index = next((near for near in nearby if _is_version_of(old[near], entry, only_pair)), None)
        if index is None:
            added.append(Change("new", entry))
            continue
        changes += [Change("dropped", skipped) for skipped in old[next_old:index]]
        changes += added
        changes.append(Change("resent" if _means_the_same(old[index], entry) else "edited", entry, old[index]))
        added = []
        next_old = index + 1
    changes += [Change("dropped", skipped) for skipped in old[next_old:]]
    return changes + added


def _is_version_of(old: Entry, new: Entry, only_pair: bool) -> bool:
    """Say whether `new` is an edit of `old`: it is of the same sort, and has its place or most of its words."""
    if old.category != new.category:
        return False
    if only_pair or new.part == "instructions":
        return True
    if new.call_key:
        return False  # two calls with different ids are two calls, however alike they look
    shared_words = old.opening_words & new.opening_words
    all_words = old.opening_words | new.opening_words
    return len(shared_words) > len(all_words) / 2


def _means_the_same(old: Entry, new: Entry) -> bool:
    """Say whether two entries are equal, or differ only in how their text is split into blocks."""
    if old.key == new.key:  # `align` leaves equal entries unmatched if it reaches its limit
        return True
    return old.blocks != new.blocks and "".join(old.text.split()) == "".join(new.text.split())


def _summary_openings(turn: InternalTurn, before: InternalTurn) -> list[str]:
    """Return the start of each reply since `before` that may be a summary.

    Only the start is used, since agents wrap a summary in their own words, and some remove its <summary> tags.
    """
    openings: list[str] = []
    earlier: InternalTurn | None = turn.previous or before
    while earlier and earlier.number >= before.number and len(openings) < _MAX_SUMMARIES:
        if _asks_for_summary(earlier) and isinstance(earlier.outcome, Reply):
            after_tag = earlier.outcome.text.split("<summary>")[-1]
            summary = after_tag.split("</summary>")[0]
            openings.append(summary.strip()[:_OPENING_CHARACTERS])
        earlier = earlier.previous
    return [opening for opening in openings if opening]


def _asks_for_summary(turn: InternalTurn) -> bool:
    if turn.request.purpose == "compaction":
        return True
    items = turn.request.items
    return bool(items and _ASKS_FOR_SUMMARY.search(items[-1].text[:2000]))


def _mark_summaries(changes: list[Change], summaries: Sequence[str], last_entry: Entry) -> list[Change]:
    """If the request gained a summary, mark it, and mark the dropped messages as replaced by it."""
    marked = []
    for change in changes:
        # The message that a user typed last is no summary, whatever words it has.
        if _is_summary(change, summaries, may_guess=change.entry is not last_entry):
            marked.append(replace(change, status="summary"))
        elif change.status == "dropped" and change.entry.part != "instructions":
            marked.append(replace(change, status="replaced"))
        else:
            marked.append(change)
    has_summary = any(change.status == "summary" for change in marked)
    return marked if has_summary else changes


def _is_summary(change: Change, summaries: Sequence[str], *, may_guess: bool) -> bool:
    """Say whether a change brings a summary in. With `may_guess`, it is enough that a message calls itself one."""
    entry = change.entry
    if change.status not in ("new", "edited") or entry.item is None or entry.item.kind != "text":
        return False
    if change.old:
        return _contains_any(entry, summaries) and not _contains_any(change.old, summaries)
    is_compaction_item = entry.item.name == "summary"
    if is_compaction_item or _contains_any(entry, summaries):
        return True
    if not may_guess or entry.item.role == "assistant":
        return False
    return bool(_CALLS_ITSELF_SUMMARY.search(entry.text[:_OPENING_CHARACTERS]))


def _contains_any(entry: Entry, summaries: Sequence[str]) -> bool:
    return any(may_quote_summary(entry.text, summary) for summary in summaries)
