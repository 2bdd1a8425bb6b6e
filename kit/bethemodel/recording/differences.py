"""How a request differs from a recorded one, in what the model is given."""

import zlib

from bethemodel.core.request import Item, Request
from bethemodel.i18n import ngettext
from bethemodel.see.alignment import align, common_prefix_length
from bethemodel.see.item_text import normalize_json, sorted_json

_MAX_LINES = 40
_WIDTH_CHARACTERS = 160


def comparable_pieces(request: Request) -> list[str]:
    """Return a request as texts to compare. The model's name, streaming and sampling settings are no part of it.

    Each piece is under a label in square brackets. The labels are markers, and are never translated.
    """
    lines = [f"[wire {request.wire}]"]
    for tool in sorted(request.tools, key=lambda tool: tool.name):
        lines += [f"[tool {tool.name}]", tool.description, sorted_json(tool.schema)]
    if request.tools:
        words = ["[tool choice]", request.tool_choice.mode, *request.tool_choice.names]
        if not request.tool_choice.parallel:
            words.append("parallel=false")
        lines.append(" ".join(words))
    if request.output_schema is not None:
        lines += ["[output schema]", sorted_json(request.output_schema)]
    for item in request.items:
        lines += _item_lines(item)
    return lines


def similarity(recorded: list[str], sent: list[str]) -> int:
    """Return how many lines both have, less how many only one of them has."""
    in_both = set(recorded).intersection(sent)
    in_only_one = set(recorded).symmetric_difference(sent)
    return len(in_both) - len(in_only_one)


def describe_difference(recorded: list[str], sent: list[str]) -> str:
    """Return the lines that differ, each run of them under its item's label. - marks recorded, and + marks sent."""
    shown = []
    for span in align(recorded, sent):
        if span.equal:
            continue
        old_lines = recorded[span.old]
        new_lines = sent[span.new]
        first_line = old_lines[0] if old_lines else new_lines[0]
        label = _last_label(recorded[: span.old.start])
        if label and not first_line.startswith("["):
            shown.append(f"  {_clip(label)}")
        # Of a long first line, show the part where the two begin to differ.
        column = common_prefix_length(old_lines[0], new_lines[0]) if old_lines and new_lines else 0
        shown += _marked_lines("-", old_lines, column)
        shown += _marked_lines("+", new_lines, column)
    left_out = len(shown) - _MAX_LINES
    if left_out > 0:
        note = ngettext("... and {count:,} more line", "... and {count:,} more lines", left_out)
        shown[_MAX_LINES:] = [note.format(count=left_out)]
    return "\n".join(shown)


def _item_lines(item: Item) -> list[str]:
    """Return an item's label, its text, and a line for each of its images."""
    words = [item.role]
    if item.failed:
        words.append("error")
    elif item.kind != "text":
        words.append(item.kind)
    words += [item.name, item.call_id]
    label = " ".join(word for word in words if word)
    text = normalize_json(item.text) if item.kind in ("call", "unknown") else item.text
    lines = [f"[{label}]", text]
    for image in item.images:
        checksum = format(zlib.crc32(image.data.encode()), "x")
        lines.append(f"[image {image.url or checksum}]")
    return lines


def _last_label(lines: list[str]) -> str | None:
    return next((line for line in reversed(lines) if line.startswith("[") and line.endswith("]")), None)


def _marked_lines(mark: str, lines: list[str], first_column: int) -> list[str]:
    return [f"{mark} {_clip(line, first_column if index == 0 else 0)}" for index, line in enumerate(lines)]


def _clip(line: str, column: int = 0) -> str:
    """Return the part of a line that is around `column`, in a form in which every character can be seen."""
    start = max(0, column - _WIDTH_CHARACTERS // 2) if len(line) > _WIDTH_CHARACTERS else 0
    end = start + _WIDTH_CHARACTERS
    shown = line[start:end]
    if start > 0:
        shown = "..." + shown
    if end < len(line):
        shown += "..."
    # White space at the end, and characters that do not print, would make two different lines look alike.
    return shown if shown.isprintable() and shown == shown.rstrip() else repr(shown)
