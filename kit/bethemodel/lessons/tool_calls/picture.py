"""Three lanes, for the model, the agent and the disk, and everything that passed between them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from bethemodel.core.reply import Reply
from bethemodel.core.turn import Turn, internal
from bethemodel.render.picture import ALERT, COLOURS, FAINT, GREY, INK, Picture, canvas, finish

MODEL, AGENT, DISK = 0.0, 1.25, 2.3
_GROUND = {"facecolor": "white", "edgecolor": "none", "pad": 1}


class Arrow(NamedTuple):
    start: float
    end: float
    label: str
    colour: str


def caption(text: str, limit: int) -> str:
    """One short line. The font has little beyond Latin, Greek and Cyrillic, and warns of each glyph that it lacks."""
    from matplotlib.font_manager import FontProperties, findfont, get_font

    known = get_font(findfont(FontProperties())).get_charmap()
    line = "".join(character if ord(character) in known else "?" for character in " ".join(text.split()))
    return line if len(line) <= limit else line[: limit - 1] + "…"


def _arrows(turns: Sequence[Turn]) -> Iterator[Arrow]:
    results = {item.call_id: item.text for turn in turns for item in turn.request.items if item.kind == "result"}
    carried = "the task"
    for turn in turns:
        yield Arrow(AGENT, MODEL, f"request with {carried}", FAINT)
        if not isinstance(reply := internal(turn).outcome, Reply):
            continue
        if not reply.calls:
            yield Arrow(MODEL, AGENT, f"“{caption(reply.text, 34)}”", COLOURS["messages"])
            continue
        yield Arrow(MODEL, AGENT, caption(f"asks for {', '.join(c.name for c in reply.calls)}", 38), COLOURS["tools"])
        for call in reply.calls:
            if (result := results.get(call.id)) is None:
                continue
            if result.startswith("Error"):
                yield Arrow(AGENT, AGENT, caption(result.removeprefix("Error: "), 32), ALERT)
            else:
                yield Arrow(AGENT, DISK, caption(f"runs {call.name}", 30), COLOURS["results"])
        carried = "the result" if len(reply.calls) == 1 else f"{len(reply.calls)} results"


def who_did_what(plays: Mapping[str, Sequence[Turn]]) -> Picture:
    drawn = {name: list(_arrows(turns)) for name, turns in plays.items()}
    rows = sum(len(arrows) + 1 for arrows in drawn.values())
    erred = any(arrow.colour == ALERT for arrow in next(iter(drawn.values()), []))  # the first play sets the title
    with canvas(0.7 + 0.29 * rows) as figure:
        axes = figure.add_subplot(xlim=(-0.3, DISK + 0.15), ylim=(rows - 0.4, -0.7))
        axes.set_axis_off()
        axes.set_title("An error is one more result" if erred else "No arrow joins the model to the disk", pad=22)
        for place, lane in ((MODEL, "Model (you)"), (AGENT, "Agent"), (DISK, "Disk")):
            axes.axvline(place, color=GREY, linewidth=3, zorder=0)
            axes.text(place, -0.9, lane, ha="center", weight="bold")
        row = 0
        for name, arrows in drawn.items():
            axes.axhline(row - 0.3, color=GREY, linewidth=0.8, linestyle=":")
            axes.text(-0.3, row + 0.25, name, color=FAINT, style="italic", bbox=_GROUND)
            for start, end, label, colour in arrows:
                row += 1
                if start == end:
                    axes.plot(start, row - 0.2, "X", color=colour, markersize=9)
                    axes.text(start + 0.06, row - 0.2, label, color=colour, size=9, va="center", bbox=_GROUND)
                    continue
                style = {"arrowstyle": "-|>", "color": colour, "linewidth": 1.6}
                axes.annotate("", (end, row), (start, row), arrowprops=style)
                axes.text((start + end) / 2, row - 0.2, label, ha="center", size=9, color=INK)
            row += 1
        counts = (
            f"{name}: requests {len(plays[name])}, uses of the disk {sum(arrow.end == DISK for arrow in arrows)}, "
            f"errors {sum(arrow.colour == ALERT for arrow in arrows)}."
            for name, arrows in drawn.items()
        )
        return finish(figure, f"Only the agent reaches the disk. {' '.join(counts)}")
