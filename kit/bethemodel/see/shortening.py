"""Keeping a view short, however large its request is."""

from collections.abc import Sequence
from typing import TypeVar

from bethemodel.i18n import ngettext

T = TypeVar("T")

SNIPPET_CHARACTERS = 80  # of a text that is quoted within one line
_MIN_CUT_CHARACTERS = 40  # to cut fewer would save less than the note about the cut takes


def keep_ends(values: Sequence[T], first: int, last: int) -> tuple[list[T], int, list[T]]:
    """Return the first values, how many are left out, and the last values. A short sequence is all in the first."""
    left_out = len(values) - first - last
    if left_out <= 0:
        return list(values), 0, []
    return list(values[:first]), left_out, list(values[-last:])


def cut_middle(text: str, length: int) -> str:
    """Shorten a text to about `length` characters. A note stands in place of its middle."""
    half = length // 2
    left_out = len(text) - 2 * half
    if left_out < _MIN_CUT_CHARACTERS:
        return text
    note = ngettext("{count:,} character left out", "{count:,} characters left out", left_out).format(count=left_out)
    return f"{text[:half]} […{note}…] {text[-half:]}"
