"""What each job was doing, over what was done about it."""

from collections.abc import Sequence
from dataclasses import dataclass

from bethemodel.render.picture import ALERT, COLOURS, FAINT, GREY, INK, Picture, canvas, finish


@dataclass(frozen=True)
class Lane:
    """Times are in minutes before the page."""

    name: str
    truth: str
    ended: int
    saves: Sequence[int]
    logs: Sequence[int]
    action: str
    needs: str


def happened_and_believed(lanes: Sequence[Lane], minutes: int) -> Picture:
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    title = f"You were right about {sum(lane.action == lane.needs for lane in lanes)} of {len(lanes)} jobs"
    work, log, said = COLOURS["results"], COLOURS["instructions"], []
    with canvas(1.3 + 0.66 * len(lanes)) as figure:
        axes = figure.add_subplot(xlim=(minutes + 1, -1), ylim=(len(lanes) - 0.3, -0.55))
        for row, lane in enumerate(lanes):
            right = lane.action == lane.needs
            chosen = f"You chose: {lane.action}" + ("" if right else f". It needed: {lane.needs}")
            axes.barh(row, minutes - lane.ended + 1, 0.34, left=lane.ended - 0.5, color=GREY)
            axes.plot(lane.saves, [row - 0.07] * len(lane.saves), "s", color=work, markersize=4)
            axes.plot(lane.logs, [row + 0.09] * len(lane.logs), ".", color=log, markersize=4)
            axes.text(minutes, row - 0.22, f"It {lane.truth}", color=INK, fontsize=9.5)
            axes.text(0, row + 0.22, chosen, ha="right", va="top", color=FAINT if right else ALERT, fontsize=9.5)
            said.append(f"{lane.name} {lane.truth}. {chosen}.")
        axes.set_yticks(range(len(lanes)), [lane.name for lane in lanes])
        axes.set(title=title, xlabel="Minutes before you were woken")
        keys = [
            Patch(color=GREY, label="Process alive"),
            Line2D([], [], color=work, marker="s", linestyle="", label="Row saved"),
            Line2D([], [], color=log, marker=".", linestyle="", label="Log line"),
        ]
        figure.legend(handles=keys, loc="outside lower center", ncols=3)
        return finish(figure, " ".join([f"{title}.", *said]))
