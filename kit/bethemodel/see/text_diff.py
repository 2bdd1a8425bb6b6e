"""What was removed from a text and added to it, line by line and then word by word."""

import re
from itertools import groupby
from typing import Literal, NamedTuple

from bethemodel.i18n import _
from bethemodel.see.alignment import align, common_prefix_length
from bethemodel.see.shortening import cut_middle, keep_ends

_FIRST_SEGMENTS = 20
_LAST_SEGMENTS = 6
_MAX_SAME_CHARACTERS = 160
_MAX_CHANGED_CHARACTERS = 500
_CONTEXT_CHARACTERS = 80
_MAX_CONTEXT_CHARACTERS = 200
_MAX_LINES = 20_000
# Only short passages are compared word by word, and only those near the start, since the rest is not shown.
_MAX_WORD_DIFF_CHARACTERS = 4000
_MAX_WORD_DIFF_SPANS = 40
_WORD = re.compile(r"[A-Za-z0-9_]+|.", re.DOTALL)  # in a script with no spaces, each character is a word


class Segment(NamedTuple):
    """Some text that is in both versions, only in the old one, or only in the new one."""

    kind: Literal["same", "old", "new"]
    text: str


def diff_text(old: str, new: str) -> list[Segment]:
    """Return what was removed and added, with a little of the text around it. It is at most a few screens long."""
    segments, left_out, last = keep_ends(_merge_neighbours(_diff_lines(old, new)), _FIRST_SEGMENTS, _LAST_SEGMENTS)
    if left_out:
        note = _("more changes left out")
        segments += [Segment("same", f"\n[…{note}…]\n"), *last]
    return [
        Segment(kind, cut_middle(text, _MAX_SAME_CHARACTERS if kind == "same" else _MAX_CHANGED_CHARACTERS))
        for kind, text in segments
    ]


def _diff_lines(old: str, new: str) -> list[Segment]:
    """Compare the texts by line, and the lines that differ by word."""
    start = _start_of_comparison(old, new)
    suffix = 0
    if max(len(old), len(new)) - start > _MAX_WORD_DIFF_CHARACTERS:
        # One huge line can be compared by word only after its equal end is set aside as well.
        equal_at_end = common_prefix_length(old[start:][::-1], new[start:][::-1])
        suffix = max(0, equal_at_end - _CONTEXT_CHARACTERS)
    old_lines = _split_lines(old[start : len(old) - suffix])
    new_lines = _split_lines(new[start : len(new) - suffix])

    segments = [Segment("same", old[:start])]
    for index, span in enumerate(align(old_lines, new_lines)):
        old_text = "".join(old_lines[span.old])
        new_text = "".join(new_lines[span.new])
        if span.equal:
            segments.append(Segment("same", old_text))
        elif index < _MAX_WORD_DIFF_SPANS:
            segments += _diff_words(old_text, new_text)
        else:
            segments += _replacement(old_text, new_text)
    segments.append(Segment("same", old[len(old) - suffix :]))
    return segments


def _start_of_comparison(old: str, new: str) -> int:
    """Return the start of the first line that differs. In the text's first line, it is a space before the change."""
    first_change = common_prefix_length(old, new)
    line_end = old.rfind("\n", 0, first_change)
    if line_end >= 0:
        return line_end + 1
    space = old.rfind(" ", 0, max(0, first_change - _CONTEXT_CHARACTERS))
    return max(0, space, first_change - _MAX_CONTEXT_CHARACTERS)


def _split_lines(text: str) -> list[str]:
    """Split a text into lines that keep their ends. All after _MAX_LINES stays in one piece."""
    *lines, rest = text.split("\n", _MAX_LINES)
    return [*(line + "\n" for line in lines), rest]


def _diff_words(old: str, new: str) -> list[Segment]:
    """Compare two passages by word, unless they share so little that it is easier to read them whole."""
    if max(len(old), len(new)) > _MAX_WORD_DIFF_CHARACTERS:
        return _replacement(old, new)
    old_words = _WORD.findall(old)
    new_words = _WORD.findall(new)
    segments = []
    for span in align(old_words, new_words):
        old_text = "".join(old_words[span.old])
        if span.equal:
            segments.append(Segment("same", old_text))
        else:
            segments += _replacement(old_text, "".join(new_words[span.new]))
    shared = sum(len(segment.text) for segment in segments if segment.kind == "same")
    if shared < min(len(old), len(new)) / 2:
        return _replacement(old, new)
    return segments


def _replacement(old: str, new: str) -> list[Segment]:
    return [Segment("old", old), Segment("new", new)]


def _merge_neighbours(segments: list[Segment]) -> list[Segment]:
    """Drop the empty segments, and join neighbours of the same kind."""
    groups = groupby((segment for segment in segments if segment.text), key=lambda segment: segment.kind)
    return [Segment(kind, "".join(segment.text for segment in group)) for kind, group in groups]
