"""Lining up two sequences. difflib alone takes quadratic time, so it is given only short stretches."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import Literal

from bethemodel.see.drawing import ends, shortened

Piece = tuple[Literal["same", "old", "new"], str]
Stretch = tuple[bool, range, range]  # whether the two sides are equal, and where each is

_MAX_PAIRS, _MAX_LINES, _MAX_REWORDED = 10_000, 20_000, 4000
_WORD = re.compile(r"[A-Za-z0-9_]+|.", re.DOTALL)


def align(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Stretch]:
    """Stretches that cover both sequences, in order."""
    stretches: list[Stretch] = []
    i = j = 0
    for x, y in (*_matches(old, new, range(len(old)), range(len(new)), 3), (len(old), len(new))):
        if (i, j) != (x, y):
            stretches.append((False, range(i, x), range(j, y)))
        if x < len(old):
            _, a, b = stretches.pop() if stretches and stretches[-1][0] else (True, range(x, x), range(y, y))
            stretches.append((True, range(a.start, x + 1), range(b.start, y + 1)))
        i, j = x + 1, y + 1
    return stretches


def _matches(
    old: Sequence[Hashable], new: Sequence[Hashable], a: range, b: range, depth: int
) -> Iterator[tuple[int, int]]:
    shortest = min(len(a), len(b))
    head = next((n for n in range(shortest) if old[a[n]] != new[b[n]]), shortest)
    tail = next((n for n in range(shortest - head) if old[a[~n]] != new[b[~n]]), shortest - head)
    yield from zip(a[:head], b[:head], strict=True)
    x, y = a[head : len(a) - tail], b[head : len(b) - tail]
    if 0 < len(x) * len(y) <= _MAX_PAIRS:
        matcher = SequenceMatcher(None, old[x.start : x.stop], new[y.start : y.stop], autojunk=False)
        yield from ((x[i + n], y[j + n]) for i, j, size in matcher.get_matching_blocks() for n in range(size))
    elif x and y and depth and (anchors := _anchors(old, new, x, y)):
        i, j = x.start, y.start
        for p, q in anchors:
            yield from _matches(old, new, range(i, p), range(j, q), depth - 1)
            yield p, q
            i, j = p + 1, q + 1
        yield from _matches(old, new, range(i, x.stop), range(j, y.stop), depth - 1)
    yield from zip(a[len(a) - tail :], b[len(b) - tail :], strict=True)


def _anchors(old: Sequence[Hashable], new: Sequence[Hashable], a: range, b: range) -> list[tuple[int, int]]:
    """Patience diff: the longest run, in the same order on both sides, of values that each side has only once."""
    in_old, in_new = Counter(old[i] for i in a), Counter(new[j] for j in b)
    places = {old[i]: i for i in a if in_old[old[i]] == in_new[old[i]] == 1}
    tops: list[tuple[int, int]] = []
    before: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in ((places[new[j]], j) for j in b if new[j] in places):
        pile = bisect_left(tops, pair)
        before[pair] = tops[pile - 1] if pile else None
        tops[pile : pile + 1] = [pair]
    run, last = [], tops[-1] if tops else None
    while last:
        run.append(last)
        last = before[last]
    return run[::-1]


def difference(old: str, new: str) -> list[Piece]:
    """What was taken out and put in, with a little of the text around it. It is never longer than a few screens."""
    head, left_out, tail = ends(list(_lines(old, new)), 20, 6)
    gap: list[Piece] = [("same", "\n[…more changes left out…]\n")] if left_out else []
    return [(kind, shortened(text, 160 if kind == "same" else 500)) for kind, text in (*head, *gap, *tail)]


def _lines(old: str, new: str) -> Iterator[Piece]:
    start, end = shared_start(old, new), 0
    start = old.rfind("\n", 0, start) + 1 or max(0, old.rfind(" ", 0, max(0, start - 80)), start - 200)
    if max(len(old), len(new)) - start > _MAX_REWORDED:
        end = max(0, shared_start(old[start:][::-1], new[start:][::-1]) - 80)
    a, b = (_split(text[start : len(text) - end]) for text in (old, new))
    pieces: list[Piece] = [("same", old[:start])]
    for count, (same, x, y) in enumerate(align(a, b)):
        was, now = "".join(a[x.start : x.stop]), "".join(b[y.start : y.stop])
        pieces += [("same", was)] if same else _words(was, now) if count < 40 else [("old", was), ("new", now)]
    pieces.append(("same", old[len(old) - end :]))
    for kind, run in groupby((piece for piece in pieces if piece[1]), lambda piece: piece[0]):
        yield kind, "".join(text for _, text in run)


def _split(text: str) -> list[str]:
    *lines, rest = text.split("\n", _MAX_LINES)
    return [*(line + "\n" for line in lines), rest]


def shared_start(old: str, new: str) -> int:
    """The length of the common start, by halving: a loop over megabytes of characters is slow."""
    return bisect_left(range(1, min(len(old), len(new)) + 1), True, key=lambda size: old[:size] != new[:size])


def _words(old: str, new: str) -> list[Piece]:
    """Word by word, unless so little is left that two whole passages are easier to read."""
    whole: list[Piece] = [("old", old), ("new", new)]
    if max(len(old), len(new)) > _MAX_REWORDED:
        return whole
    a, b = _WORD.findall(old), _WORD.findall(new)
    pieces: list[Piece] = []
    for same, x, y in align(a, b):
        was, now = "".join(a[x.start : x.stop]), "".join(b[y.start : y.stop])
        pieces += [("same", was)] if same else [("old", was), ("new", now)]
    kept = sum(len(text) for kind, text in pieces if kind == "same")
    return pieces if kept * 2 >= min(len(old), len(new)) else whole
