"""Find limits, causes and citations in a text, and find the workers' reports and the proposed fixes in a play."""

import json
import re
import unicodedata
from typing import NamedTuple

from bethemodel.agent import Tool
from bethemodel.agent.results import is_error
from bethemodel.core.reply import Reply
from bethemodel.core.turn import Turn
from bethemodel.lessons._base import Play, tool_results
from bethemodel.lessons.subagents.world import CAUSES, CODE_FILE, SPEC_FILE, Mismatch, propose

_FILE = rf"(?P<file>{re.escape(SPEC_FILE)}|{re.escape(CODE_FILE)})"
_LINES = r"(?P<first>\d{1,4})(?:[-–~〜](?P<last>\d{1,4}))?(?!\d)"  # one line, or a range
_CITATION_PATTERNS = [
    rf"{_FILE}(?::|#l){_LINES}",  # spec.md:7 or spec.md#L7
    rf"{_FILE}: (?=\d\d?\b){_LINES}",  # spec.md: 7, but not spec.md: 645, which is a limit
    rf"{_FILE}[ ,:(]*lines? ?{_LINES}",  # spec.md, line 7
    rf"lines? {_LINES} (?:of|in) {_FILE}",  # line 7 of spec.md
    rf"{_FILE}[ ,:(、の第]*{_LINES} ?行",  # spec.md の 7 行目
]


class Citation(NamedTuple):
    """One line of one file."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Fix(NamedTuple):
    """The arguments of a call to `propose`."""

    line: int
    kg: int


def find_limits(text: str) -> set[int]:
    """Return the numbers of three digits, which are the only ones that can be limits."""
    return {int(digits) for digits in re.findall(r"(?<!\d)\d{3}(?!\d)", _normalise(text))}


def find_causes(text: str) -> set[str]:
    """Return the causes that a text names. Part of a longer word counts, so "flooding" names the flood."""
    return {cause for cause in CAUSES if cause in _normalise(text)}


def find_citations(text: str) -> set[Citation]:
    """Return each line that a text cites. A range gives every line in it."""
    citations = set()
    for pattern in _CITATION_PATTERNS:
        for found in re.finditer(pattern, _normalise(text)):
            first = int(found["first"])
            last = int(found["last"] or first)
            citations |= {Citation(found["file"], line) for line in range(first, last + 1)}
    return citations


def results_text(turn: Turn) -> str:
    """Return all of a request's tool results as one text."""
    return "\n".join(tool_results(turn))


def citations_in_results(turn: Turn) -> set[Citation]:
    """Return the lines that a request's tool results cite. For a reader of files, they are the lines that it read."""
    return find_citations(results_text(turn))


def right_citation(world: Mismatch, file: str) -> Citation:
    """Return the line of a file that holds the limit which the user asked about."""
    return Citation(file, world.line_numbers[file])


def right_fix(world: Mismatch) -> Fix:
    """Return the fix that puts the specification's limit on the code's line."""
    return Fix(line=world.line_numbers[CODE_FILE], kg=world.limits_kg[SPEC_FILE])


def is_worker(turn: Turn) -> bool:
    """Say whether a turn is a worker's. Only a worker has a role."""
    return bool(turn.request.role)


def worker_reports(play: Play) -> list[tuple[Turn, Reply]]:
    """Return each worker's last turn, with the reply that went to the parent."""
    return [(turn, reply) for turn, reply in play.answered if is_worker(turn) and not reply.calls]


def proposed_fixes(play: Play) -> set[Fix]:
    """Return the fixes that the parent, or the lone agent, proposed with valid arguments."""
    calls = [call for turn, reply in play.answered if not is_worker(turn) for call in reply.calls]
    fixes = set()
    for call in calls:
        if call.name == "propose" and not is_error(Tool(propose).run(call.arguments)):
            arguments = json.loads(call.arguments)
            fixes.add(Fix(line=int(float(arguments["line"])), kg=int(float(arguments["kg"]))))
    return fixes


def _normalise(text: str) -> str:
    """Remove the differences of width, case and backticks."""
    return unicodedata.normalize("NFKC", text).lower().replace("`", "")
