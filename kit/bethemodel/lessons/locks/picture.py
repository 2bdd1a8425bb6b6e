"""What each worker did at each step, with its waits for a lock."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from bethemodel.render.picture import ALERT, COLOURS, FAINT, GREY, Picture, canvas, finish

Step = tuple[str, str]  # what it was spent on, and the page or post


@dataclass(frozen=True)
class Panel:
    title: str
    lanes: Sequence[Sequence[Step]]
    killed: Sequence[int] = ()
    lost: Sequence[tuple[int, float]] = ()  # the row and time of each edit that was overwritten


def gantt(panels: Sequence[Panel]) -> Picture:
    from matplotlib.patches import Patch
    from matplotlib.ticker import MaxNLocator

    lanes = [lane for panel in panels for lane in panel.lanes]
    pages = sorted({page for lane in lanes for kind, page in lane if kind == "edit"})
    colours = dict(zip((f"Edits {page}" for page in pages), COLOURS.values(), strict=False))
    colours |= {"Picks a post": GREY, "Asks the site": COLOURS["messages"], "Uploads": COLOURS["results"]}
    keys, said = {}, []
    with canvas(0.8 + 0.5 * len(panels) + 0.32 * len(lanes)) as figure:
        for number, panel in enumerate(panels, 1):
            axes = figure.add_subplot(len(panels), 1, number, xlim=(0, max(map(len, lanes)) + 0.5))
            for row, lane in enumerate(panel.lanes):
                start = 0
                for (label, _), steps in groupby(lane, lambda step: (_label(step), step[1])):
                    length, colour = len(list(steps)), colours.get(label)
                    face, edge, hatch = (colour, "white", "") if colour else ("white", ALERT, "////")
                    axes.barh(row, length, 0.7, left=start, facecolor=face, edgecolor=edge, hatch=hatch)
                    keys[label] = Patch(facecolor=face, edgecolor=edge, hatch=hatch, label=label)
                    start += length
                if row in panel.killed:
                    axes.text(start + 0.2, row, "× killed", va="center", color=ALERT, weight="bold")
            for row, time in panel.lost:
                tag = {"boxstyle": "round,pad=0.15", "facecolor": "white", "edgecolor": "none"}
                axes.text(time, row, "lost", ha="center", va="center", color=ALERT, weight="bold", bbox=tag)
            waits = sum(kind == "wait" for lane in panel.lanes for kind, _ in lane)
            title = f"{panel.title}: {max(map(len, panel.lanes))} steps, {waits} waits"
            axes.set_yticks(range(len(panel.lanes)), [f"Worker {row + 1}" for row in range(len(panel.lanes))])
            axes.set(title=title, ylim=(len(panel.lanes) - 0.5, -0.5))
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
            said += [f"{title}.", *(f"Worker {row + 1} was killed." for row in panel.killed)]
        axes.set_xlabel("Steps", color=FAINT)
        figure.legend(handles=[keys[label] for label in sorted(keys)], loc="outside lower center", ncols=4)
        return finish(figure, " ".join(said))


def _label(step: Step) -> str:
    kind, subject = step
    labels = {"edit": f"Edits {subject}", "fetch": "Picks a post", "look": "Asks the site", "wait": "Waits"}
    return labels.get(kind, "Uploads")
