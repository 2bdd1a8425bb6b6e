"""Finding which parts of two sequences are the same, with difflib and a limit on its work."""

import difflib
from bisect import bisect_left
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import accumulate

MAX_COMPARISONS = 1_000_000  # about a quarter of a second


@dataclass(frozen=True)
class Span:
    """A part of the old sequence, and the part of the new one that stands in its place."""

    equal: bool
    old: slice
    new: slice


def align(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Span]:
    """Return spans that cover both sequences in order.

    If the search reaches MAX_COMPARISONS, the parts that it has not searched count as different.
    """
    # Most changes are in one place, so difflib is given only what lies between the equal ends.
    start = common_prefix_length(old, new)
    suffix = common_prefix_length(old[start:][::-1], new[start:][::-1])
    old_end = len(old) - suffix
    new_end = len(new) - suffix

    spans = []
    if start:
        spans.append(Span(True, slice(0, start), slice(0, start)))
    matcher = _LimitedMatcher(old[start:old_end], new[start:new_end])
    for tag, old_from, old_to, new_from, new_to in matcher.get_opcodes():
        old_part = slice(start + old_from, start + old_to)
        new_part = slice(start + new_from, start + new_to)
        spans.append(Span(tag == "equal", old_part, new_part))
    if suffix:
        spans.append(Span(True, slice(old_end, len(old)), slice(new_end, len(new))))
    return spans


def common_prefix_length(old: Sequence[Hashable], new: Sequence[Hashable]) -> int:
    """Return how many values are equal at the start. It is a binary search, since a loop over megabytes is slow."""
    lengths = range(1, min(len(old), len(new)) + 1)
    return bisect_left(lengths, True, key=lambda length: old[:length] != new[:length])


class _LimitedMatcher(difflib.SequenceMatcher[Hashable]):
    """A matcher that stops finding matches after MAX_COMPARISONS. Without a limit, difflib can take minutes."""

    b2j: dict[Hashable, list[int]]  # difflib's index of where each value is in the new sequence

    def __init__(self, old: Sequence[Hashable], new: Sequence[Hashable]) -> None:
        super().__init__(None, old, new)
        self._comparisons_left = MAX_COMPARISONS
        # A search looks each old value up, and then visits each place that it has in the new sequence.
        costs = (1 + len(self.b2j.get(value, ())) for value in old)
        self._cost_up_to = list(accumulate(costs, initial=0))

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> difflib.Match:
        """Search as difflib does, or report no match if that would pass the limit."""
        cost = self._cost_up_to[-1 if ahi is None else ahi] - self._cost_up_to[alo]
        if cost > self._comparisons_left:
            return difflib.Match(alo, blo, 0)
        self._comparisons_left -= cost
        return super().find_longest_match(alo, ahi, blo, bhi)
