"""How full the context window was at each request, and which facts outlived a shortening."""

from collections.abc import Mapping, Sequence

from bethemodel.render.picture import ALERT, COLOURS, FAINT, INK, Picture, canvas, finish

Size = tuple[int, int]  # tokens of instructions and tools, and of history


def window_over_time(before: Sequence[Size], asked: Size, after: Sequence[Size], window: int) -> Picture:
    """`asked` is the request for a summary. The last of `before` was never sent."""
    sizes = [*before, asked, *after]
    fixed, history = zip(*sizes, strict=True)
    peak, turn = sum(before[-1]), len(before)
    title = f"{peak:,} tokens became {sum(after[0]):,}" if after else f"{peak:,} tokens, and no successor ran"
    with canvas(3.3) as figure:
        axes = figure.add_subplot(ylim=(0, max(peak, window) * 1.14), ylabel="Tokens in the request, estimated")
        places = range(len(sizes))
        lower = axes.bar(places, fixed, color=COLOURS["tools"], label="Instructions and tools")
        upper = axes.bar(places, history, bottom=fixed, color=COLOURS["messages"], label="History")
        for bars in (lower, upper):
            bars[turn - 1].set_alpha(0.35)
        axes.text(turn - 1, peak, "not sent", ha="center", va="bottom", color=FAINT)
        axes.axhline(window, color=ALERT, linestyle="--", linewidth=1.2)
        axes.text(-0.4, window, f"The window: {window:,}", va="bottom", color=ALERT)
        ticks = {(turn - 1) / 2: "The job so far", turn: "You\nsummarise"}
        if after:
            ticks[turn + max(2, (len(after) + 1) / 2)] = "Successor"
        axes.set_xticks(list(ticks), list(ticks.values()))
        axes.tick_params(axis="x", length=0)
        axes.set_title(title)
        figure.legend(loc="outside lower center", ncols=2, handlelength=0.9)
        totals = ", ".join(f"{sum(size):,}" for size in sizes)
        return finish(figure, f"{title}. The window is {window:,}. Request by request: {totals}.")


def facts_kept(columns: Mapping[str, Mapping[str, bool]]) -> Picture:
    """For each way of making room, whether each fact was still there."""
    facts = list(next(iter(columns.values())))
    with canvas(2.7) as figure:
        axes = figure.add_subplot(xlim=(-0.5, len(columns) - 0.5), ylim=(len(facts) - 0.5, -0.5))
        for x, kept in enumerate(columns.values()):
            for y, fact in enumerate(facts):
                word, colour = ("kept", COLOURS["results"]) if kept[fact] else ("gone", ALERT)
                axes.barh(y, 0.92, 0.84, left=x - 0.46, color=colour, alpha=0.45 if kept[fact] else 0.15)
                axes.text(x, y, word, ha="center", va="center", color=INK)
        axes.set_xticks(range(len(columns)), list(columns))
        axes.set_yticks(range(len(facts)), facts)
        axes.xaxis.tick_top()
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        figure.suptitle("Which ids survived", x=0, ha="left", fontweight="bold")
        lines = [
            f"{' '.join(name.split())} lost: {', '.join(fact.lower() for fact in facts if not kept[fact]) or 'none'}."
            for name, kept in columns.items()
        ]
        return finish(figure, "\n".join(lines))
