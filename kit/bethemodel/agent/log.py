"""Formatting and printing the log that the agent's user watches. An entry is a label, with lines of text beside it.

Widths are in a terminal's columns and not in characters, since a Japanese character takes two columns.
"""

import json
import sys
import textwrap

import wcwidth

from bethemodel._system.terminal import escape_controls
from bethemodel.agent.messages import Call, Result
from bethemodel.i18n import ngettext, pgettext

LOG_COLUMNS = 60  # a notebook has half of the screen when the desk is open
WORKER_MARK = "|"  # starts the label of an entry that was copied from a worker's log
LABEL_COLUMNS = 7
TEXT_COLUMNS = LOG_COLUMNS - LABEL_COLUMNS

_MAX_CALL_COLUMNS = 2 * TEXT_COLUMNS
_MAX_ARGUMENT_COLUMNS = 40
_MAX_ERROR_LINE_COLUMNS = 4 * TEXT_COLUMNS
_MAX_RESULT_LINES = 3
_ELLIPSIS = "..."


def translate_label(label: str) -> str:
    """Return the word that is shown for one of the kit's labels. Any other label is shown as it is."""
    if label.startswith(WORKER_MARK):
        return WORKER_MARK + translate_label(label.removeprefix(WORKER_MARK))
    words = {
        "user": pgettext("a label in the log, 5 columns at most", "user"),
        "agent": pgettext("a label in the log, 5 columns at most", "agent"),
        "tool": pgettext("a label in the log, 5 columns at most", "tool"),
        "done": pgettext("a label in the log, 5 columns at most", "done"),
        "note": pgettext("a label in the log, 5 columns at most", "note"),
        "error": pgettext("a label in the log, 5 columns at most", "error"),
        "asks": pgettext("a label in the log, 5 columns at most", "asks"),
        "brief": pgettext("a label in the log, 5 columns at most", "brief"),
        "warn": pgettext("a label in the log, 6 columns at most", "warn"),
        "run?": pgettext("a label in the log, 6 columns at most", "run?"),
        "rules": pgettext("a label in the log, 6 columns at most", "rules"),
        "worker": pgettext("a label in the log, 6 columns at most", "worker"),
    }
    return words.get(label, label)


def format_entry(label: str, text: str) -> str:
    """Format an entry, with its text wrapped to the width of the log."""
    lines = []
    for line in escape_controls(text.strip("\n").expandtabs(4)).split("\n"):
        lines += _wrap(line) or [""]
    return _add_label(label, lines)


def format_command(label: str, command: str) -> str:
    """Format a command that waits for approval. It is neither shortened nor wrapped: users allow what they saw."""
    return _add_label(label, [f"$ {line}" for line in escape_controls(command).split("\n")])


def summarize_call(call: Call) -> str:
    """Write a call as short Python, such as read_file(path='a.py')."""
    try:
        pairs = json.loads(call.arguments).items()
        arguments = ", ".join(f"{name}={_shorten(repr(value), _MAX_ARGUMENT_COLUMNS)}" for name, value in pairs)
    except (ValueError, AttributeError, RecursionError):  # they are not a JSON object
        arguments = call.arguments
    return _shorten(f"{call.name}({arguments})", _MAX_CALL_COLUMNS)


def summarize_result(result: Result) -> str:
    """Shorten a result to a few lines. An error's lines may be longer, since the user needs to read them."""
    lines = [line for line in result.text.split("\n") if line.strip()]
    if len(lines) > _MAX_RESULT_LINES:
        first, *middle, last = lines
        left_out = ngettext("... {count} more line", "... {count} more lines", len(middle))
        lines = [first, left_out.format(count=len(middle)), last]
    columns = _MAX_ERROR_LINE_COLUMNS if result.failed else TEXT_COLUMNS
    return "\n".join(_shorten(line, columns) for line in lines)


def print_entry(entry: str) -> None:
    """Print an entry in one write, so that threads do not mix lines. What the terminal cannot encode is escaped."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    printable = entry.encode(encoding, "backslashreplace").decode(encoding)
    print(printable + "\n", end="", flush=True)


def _add_label(label: str, lines: list[str]) -> str:
    """Put the label before the first line, and indent the others so that no text can pose as another entry."""
    margin = wcwidth.ljust(translate_label(label) + " ", LABEL_COLUMNS)
    next_line = "\n" + " " * LABEL_COLUMNS
    return margin + next_line.join(lines)


def _wrap(line: str) -> list[str]:
    """Break one line into lines that fit beside a label."""
    if wcwidth.width(line) == len(line):
        return textwrap.wrap(line, TEXT_COLUMNS, break_on_hyphens=False)  # only at spaces, so that paths stay whole
    return wcwidth.wrap(line, TEXT_COLUMNS, break_on_hyphens=False)  # by Unicode's rules, which need no spaces


def _shorten(text: str, columns: int) -> str:
    """Cut a text that is wider than `columns`, and end it with dots."""
    text = escape_controls(text.expandtabs(4))
    if wcwidth.width(text) <= columns:
        return text
    return wcwidth.clip(text, 0, columns - len(_ELLIPSIS), fillchar="") + _ELLIPSIS
