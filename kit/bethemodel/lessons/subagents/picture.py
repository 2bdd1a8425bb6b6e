"""What delegating cost on both sides, and how many later turns it takes to earn that back."""

import math
from collections.abc import Callable, Mapping

from bethemodel.render.picture import ALERT, COLOURS, FAINT, Picture, canvas, finish

_MOST_TURNS, _MARKS = 40, (0, 1_000, 10_000)


def break_even_curve(alone: int, parent: int, workers: int, curves: Mapping[str, Callable[[int], float]]) -> Picture:
    """Each of two curves gives the later turns needed, from the tokens added to the files."""
    team = parent + workers
    title = f"Your team used {team / alone:.1f} times the tokens of one agent"
    words = [f"{title}. Alone: {alone:,}. Team: {parent:,} for the parent and {workers:,} for workers."]
    with canvas(5.0) as figure:
        bars, axes = figure.subplots(2, height_ratios=[1, 3], gridspec_kw={"hspace": 0.08})
        bars.barh(["Team", "Alone"], [parent, alone], color=COLOURS["messages"])
        bars.barh(["Team"], [workers], left=[parent], color=COLOURS["tools"])
        for middle, name in ((parent / 2, "parent"), (parent + workers / 2, "workers")):
            bars.text(middle, 0, name, ha="center", va="center")
        for row, total in enumerate((team, alone)):
            bars.text(total, row, f" {total:,}", va="center")
        bars.set(title=title, xticks=[], xlim=(0, max(team, alone) * 1.15))
        bars.spines["bottom"].set_visible(False)

        sizes = [round(10 ** (2 + step / 30)) for step in range(91)]
        for (label, turns), colour in zip(curves.items(), (COLOURS["results"], ALERT), strict=True):
            # "Never" is drawn far above the top, so that the line leaves the picture.
            axes.plot(sizes, [min(turns(size), 1e4) for size in sizes], color=colour, linewidth=2, label=label)
            marks = (f"{_needed(turns(size))} at {size:,}" for size in _MARKS)
            words.append(f"{label}, later turns to break even, by tokens added to the files: {'; '.join(marks)}.")
        axes.set(xscale="log", xlim=(sizes[0], sizes[-1]), ylim=(0, _MOST_TURNS), title="Where the team breaks even")
        axes.set(xlabel="Tokens added to the files", ylabel="Later turns of the parent")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.text(
            0.99,
            0.92,
            "Above a line, the\nteam is cheaper",
            transform=axes.transAxes,
            color=FAINT,
            ha="right",
            va="top",
        )
        figure.legend(loc="outside lower center", ncols=2)
        return finish(figure, "\n".join(words))


def _needed(turns: float) -> str:
    return "never" if math.isinf(turns) else f"{math.ceil(turns):,}"
