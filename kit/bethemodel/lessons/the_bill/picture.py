"""Runs side by side, one step for each turn: above in tokens, and below in money, where the area is the bill."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from bethemodel.core.billing import Prices
from bethemodel.core.reply import Usage
from bethemodel.render.picture import FAINT, Picture, canvas, finish

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The colours follow those of the bill on the desk.
_LAYERS = {
    "cache_read": ("Read from the cache", "#159a8c"),
    "cache_write": ("Written to it", "#d9622b"),
    "input": ("Uncached", "#7b8190"),
    "output": ("Output", "#4c63e8"),
}
_FEW = 12  # up to this many turns, each has its own number and edge


def staircase(runs: Mapping[str, Sequence[Usage]], prices: Prices) -> Picture:
    from matplotlib.patches import Patch

    longest, said = max(map(len, runs.values())), []
    card = f"Estimated tokens, simulated cache. {prices.name} of {prices.date}."
    with canvas(4.9) as figure:
        above, below = figure.subplots(2, len(runs), sharex=True, sharey="row", squeeze=False)
        for (name, run), window, money in zip(runs.items(), above, below, strict=True):
            sent, cost = sum(usage.input for usage in run), sum(map(prices.cost, run))
            dollars = f"${cost:,.4f}" if cost < 0.1 else f"${cost:,.2f}"
            _stack(
                window, [{"cache_read": u.cache_read, "cache_write": u.cache_written, "input": u.uncached} for u in run]
            )
            _stack(money, [{rate: 100 * part for rate, part in prices.costs(usage).items()} for usage in run])
            window.set_title(f"{name}\n{sent:,} tokens", fontsize=10)
            money.set_title(dollars, fontsize=10)
            money.set(xlim=(0.5, longest + 0.5), xlabel="Turn")
            if longest <= _FEW:
                money.set_xticks(range(1, longest + 1))
            largest = max(usage.input for usage in run)
            said.append(f"{name}: {sent:,} input tokens, at most {largest:,} at once, {dollars}.")
        above[0].set_ylabel("Tokens in the request")
        above[0].yaxis.set_major_formatter("{x:,.0f}")
        below[0].set_ylabel("Cents for the turn")
        keys = [Patch(color=colour, label=label) for label, colour in _LAYERS.values()]
        legend = figure.legend(
            handles=keys, loc="outside lower center", ncols=4, handlelength=0.9, columnspacing=1.2, title=card
        )
        legend.get_title().set(color=FAINT, fontsize=9)
        return finish(figure, " ".join([*said, card]))


def _stack(axes: "Axes", steps: Sequence[Mapping[str, float]]) -> None:
    edges, floor = [index + 0.5 for index in range(len(steps) + 1)], [0.0] * len(steps)
    for rate, (_, colour) in _LAYERS.items():
        top = [height + step.get(rate, 0) for height, step in zip(floor, steps, strict=True)]
        axes.stairs(top, edges, baseline=floor, fill=True, color=colour, linewidth=0).sticky_edges.y[:] = [0]
        floor = top
    if len(steps) <= _FEW:
        for edge in edges[1:-1]:
            axes.axvline(edge, color="white", linewidth=1)
