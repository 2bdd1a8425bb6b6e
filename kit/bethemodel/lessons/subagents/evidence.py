"""Reading facts and citations out of a turn."""

import re
import unicodedata

from bethemodel.core.turn import Turn
from bethemodel.lessons._base.request_text import tool_results, user_messages
from bethemodel.lessons.subagents.world import CODE, REASONS, SPEC

_FILE = rf"({re.escape(SPEC)}|{re.escape(CODE)})"
_LINES = r"(\d{1,4})(?:[-\u2013](\d{1,4}))?(?!\d)"


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().replace("`", "")


def numbers(text: str) -> set[int]:
    return set(map(int, re.findall(r"(?<!\d)\d{3}(?!\d)", _plain(text))))


def reasons(text: str) -> set[str]:
    return {reason for reason in REASONS if reason in _plain(text)}


def citations(text: str) -> set[tuple[str, int]]:
    """Each file and line named as spec.md:7, spec.md:5-7, spec.md line 7 or line 7 of spec.md."""
    found = re.findall(rf"{_FILE}(?::|#l|[ ,:(]*lines? ?|: (?=\d\d?\b)){_LINES}", _plain(text))
    found += [(name, *span) for *span, name in re.findall(rf"lines? {_LINES} (?:of|in) {_FILE}", _plain(text))]
    return {(name, line) for name, first, last in found for line in range(int(first), int(last or first) + 1)}


def asked(turn: Turn) -> str:
    """The user's latest message. For a worker, that is its brief."""
    return user_messages(turn)[-1]


def all_results(turn: Turn) -> str:
    return "\n".join(tool_results(turn))
