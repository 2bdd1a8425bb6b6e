"""How a request differs from a recorded one, in what the model is given."""

import contextlib
import difflib
import json
import zlib
from collections.abc import Callable

from bethemodel.core.json_text import parse_json
from bethemodel.core.request import Item, Request

_MAX_LINES, _WIDTH = 40, 160


def outline(request: Request, clean: Callable[[str], str]) -> list[str]:
    """The request as lines to compare. The model's name, streaming and sampling settings are no part of it."""
    choice = request.tool_choice
    blocks = [f"[wire {request.wire}]"]
    for tool in sorted(request.tools, key=lambda tool: tool.name):
        blocks += [f"[tool {tool.name}]", tool.description, _canonical(tool.schema)]
    if request.tools:
        blocks.append(
            " ".join(["[tool choice]", choice.mode, *choice.names, *["one at a time"] * (not choice.parallel)])
        )
    if request.output_schema is not None:
        blocks += ["[output schema]", _canonical(request.output_schema)]
    for item in request.items:
        label = (item.role, "error" if item.failed else item.kind * (item.kind != "text"), item.name, item.call_id)
        blocks += [f"[{' '.join(filter(None, label))}]", _text(item)]
        blocks += [f"[image {image.url or format(zlib.crc32(image.data.encode()), 'x')}]" for image in item.images]
    return clean("\n".join(blocks)).split("\n")


def shared(recorded: list[str], sent: list[str]) -> int:
    return len(set(recorded) & set(sent)) - len(set(recorded) ^ set(sent))


def difference(recorded: list[str], sent: list[str]) -> str:
    """Lines marked - were recorded and lines marked + were sent. Each run of them is under the label of its item."""
    shown = []
    for tag, start, stop, sent_start, sent_stop in difflib.SequenceMatcher(None, recorded, sent).get_opcodes():
        if tag == "equal":
            continue
        old, new = recorded[start:stop], sent[sent_start:sent_stop]
        labels = (line for line in reversed(recorded[:start]) if line.startswith("[") and line.endswith("]"))
        if not (old or new)[0].startswith("[") and (label := next(labels, None)):
            shown.append(f"  {_clip(label, 0)}")
        # In a long line, show the place where the two part.
        parting = _parting(old[0], new[0]) if old and new else 0
        for mark, side in (("-", old), ("+", new)):
            shown += [f"{mark} {_clip(line, 0 if index else parting)}" for index, line in enumerate(side)]
    more = [f"... and {len(shown) - _MAX_LINES:,} more lines"] * (len(shown) > _MAX_LINES)
    return "\n".join(shown[:_MAX_LINES] + more)


def _parting(old: str, new: str) -> int:
    differing = (index for index, (ours, theirs) in enumerate(zip(old, new, strict=False)) if ours != theirs)
    return next(differing, min(len(old), len(new)))


def _text(item: Item) -> str:
    if item.kind in ("call", "unknown"):  # agents rewrite the spacing of arguments
        with contextlib.suppress(ValueError):
            return _canonical(parse_json(item.text))
    return item.text


def _canonical(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


def _clip(line: str, around: int) -> str:
    start = max(0, around - _WIDTH // 2) if len(line) > _WIDTH else 0
    piece = "..." * (start > 0) + line[start : start + _WIDTH] + "..." * (len(line) > start + _WIDTH)
    # White space at an end, and characters that do not print, would make two different lines look alike.
    return piece if piece.isprintable() and piece == piece.rstrip() else repr(piece)
