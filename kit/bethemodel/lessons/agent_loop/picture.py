"""A run as a spiral, with one lap of the agent's loop for each turn."""

import math
from collections.abc import Sequence

from bethemodel.lessons.tool_calls.picture import caption
from bethemodel.render.picture import COLOURS, FAINT, INK, Picture, canvas, finish

_MODEL, _AGENT = COLOURS["instructions"], COLOURS["results"]
_STATIONS = ("agent sends\neverything", "model\nchooses", "agent runs\nthe tool", "agent adds\nthe result")


def path_round_the_loop(choices: Sequence[str], ended: bool) -> Picture:
    """`choices` says what the model asked for in each turn. If it `ended` the run, the last lap stops half way."""
    laps = len(choices)
    quarters = 4 * laps - (2 if ended else 0)

    def point(quarter: float) -> tuple[float, float]:
        radius, angle = 0.35 + 0.65 * quarter / (4 * laps), math.pi / 2 * (2 - quarter)
        return radius * math.cos(angle), radius * math.sin(angle)

    with canvas(3.5) as figure:
        axes, legend = figure.subplots(ncols=2, width_ratios=(3, 2))
        axes.set(xlim=(-1.35, 1.35), ylim=(-1.2, 1.2), aspect="equal")
        for quarter in range(quarters):
            xs, ys = zip(*(point(quarter + step / 24) for step in range(25)), strict=True)
            axes.plot(xs, ys, color=_MODEL if quarter % 4 == 1 else _AGENT, linewidth=2.6, solid_capstyle="butt")
        axes.plot(*point(0), "o", color=_AGENT)
        axes.annotate("", point(quarters + 0.12), point(quarters), arrowprops={"arrowstyle": "-|>", "color": INK})
        for station, (x, y) in zip(_STATIONS, ((-1, 1), (1, 1), (1, -1), (-1, -1)), strict=True):
            colour = _MODEL if x == y == 1 else _AGENT
            axes.text(1.02 * x, 0.98 * y, station, ha="center", va="center", color=colour, weight="bold", size=9.5)
        disc = {"boxstyle": "circle,pad=0.15", "facecolor": _MODEL, "edgecolor": "white"}
        gap = 1 / max(laps + 2, 9)
        for lap, choice in enumerate(choices):
            place = point(4 * lap + 1.2 + 0.3 * (lap % 3))
            axes.text(*place, str(lap + 1), color="white", size=8, ha="center", va="center", bbox=disc)
            legend.text(0, 0.9 - lap * gap, f"{lap + 1}. {caption(choice, 24)}")
        ending = "The model asked to stop." if ended else "It ended with no finish."
        legend.text(0, 0.9 - (laps + 0.3) * gap, ending, color=FAINT)
        axes.set_axis_off()
        legend.set_axis_off()
        title = f"Your path round the loop: {laps} {'turn' if laps == 1 else 'turns'}"
        axes.set_title(title)
        return finish(figure, f"{title}. {', '.join(choices)}. {ending}")
