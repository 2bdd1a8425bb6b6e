"""Requests one above another, message by message, with the repeats greyed."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from bethemodel.core.reply import Reply
from bethemodel.core.turn import Turn, internal
from bethemodel.render.picture import ALERT, COLOURS, FAINT, GREY, INK, Picture, canvas, finish

_LOOKS = {  # a block's fill, and the colour of its words
    "instructions": (COLOURS["instructions"], "white"),
    "new": (COLOURS["messages"], "white"),
    "sent again": (GREY, INK),
    "filled in by the server": ("#a9aeb8", INK),
    "never said": (ALERT, "white"),
}
_LETTERS = 72  # how many fit across the longest request


@dataclass(frozen=True)
class _Block:
    kind: str
    text: str
    tokens: int


def stacked_requests(chats: Sequence[Sequence[Turn]], title: str) -> Picture:
    """Each chat is its turns, oldest first. A row is one request, with its reply on the right."""
    from matplotlib.patches import Patch

    rows: list[tuple[float, Turn, list[_Block]]] = []
    for gaps, chat in enumerate(chats):
        for index, turn in enumerate(chat):
            rows.append((len(rows) + gaps * 0.45, turn, _blocks(turn, chat[:index])))
    every = [block for _, _, blocks in rows for block in blocks]
    widest = max(1, *(sum(block.tokens for block in blocks) for _, _, blocks in rows))

    lines = []
    with canvas(1.1 + 0.42 * (rows[-1][0] + 1)) as figure:
        axes = figure.add_subplot(xlim=(0, widest * 1.24), ylim=(rows[-1][0] + 0.5, -1.1))
        axes.set_axis_off()
        axes.set_title(title)
        for x, heading in ((0, "The request, to scale (estimated)"), (widest * 1.03, "The reply")):
            axes.text(x, -0.8, heading, color=FAINT, size=9, va="center")
        for y, turn, blocks in rows:
            left = 0
            for block in blocks:
                fill, ink = _LOOKS[block.kind]
                axes.barh(y, block.tokens, 0.86, left, color=fill, edgecolor="white", linewidth=1.5)
                room = max(int(_LETTERS * block.tokens / widest) - 2, 2)
                label = textwrap.fill(_drawable(_clipped(block.text, 200)), room, max_lines=2, placeholder="…")
                axes.text(left + block.tokens / 2, y, label, color=ink, size=8, ha="center", va="center")
                left += block.tokens
            reply = _clipped(outcome.text, 15) if isinstance(outcome := internal(turn).outcome, Reply) else "(none)"
            axes.text(widest * 1.03, y, _drawable(reply), size=9, weight="bold", va="center")
            parts = ", ".join(f"{_clipped(block.text, 40)} ({block.kind})" for block in blocks)
            lines.append(f"{parts} -> {reply}")
        kinds = {block.kind for block in every}
        keys = [Patch(color=fill, label=kind.capitalize()) for kind, (fill, _) in _LOOKS.items() if kind in kinds]
        figure.legend(handles=keys, loc="outside lower center", ncols=4, handlelength=0.9, fontsize=9)
        return finish(figure, "\n".join([f"{title}.", *lines]))


def _blocks(turn: Turn, earlier: Sequence[Turn]) -> list[_Block]:
    seen = {(item.role, item.text) for old in earlier for item in old.request.items}
    seen |= {("assistant", outcome.text) for old in earlier if isinstance(outcome := internal(old).outcome, Reply)}
    blocks = []
    for item, tokens in zip(turn.request.items, turn.tokens.by_item, strict=True):
        if item.stored:
            kind = "filled in by the server"
        elif (item.role, item.text) in seen:
            kind = "sent again"
        elif item.part == "instructions":
            kind = "instructions"
        else:  # with no earlier turn to go by, nobody can say that a reply is forged
            kind = "never said" if earlier and item.role == "assistant" else "new"
        blocks.append(_Block(kind, item.text, tokens))
    return blocks


def _clipped(text: str, room: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= room else text[: max(room - 1, 0)] + "…"


def _drawable(text: str) -> str:
    """Matplotlib warns about each character that its font lacks. The description keeps them all."""
    from matplotlib.font_manager import FontProperties, findfont, get_font

    known = get_font(findfont(FontProperties(weight="bold"))).get_charmap()
    return "".join(character if ord(character) in known else "□" for character in text)
