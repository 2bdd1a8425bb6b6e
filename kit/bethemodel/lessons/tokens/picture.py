"""Tokens against characters, for several texts."""

from collections.abc import Mapping

from bethemodel.render.picture import COLOURS, FAINT, GREY, Picture, canvas, finish
from bethemodel.tokens.count import count_text


def tokens_against_characters(own: Mapping[str, str], samples: Mapping[str, str]) -> Picture:
    """One bar for each named text, dearest first. Those in `own` are coloured."""
    sizes = [(name, count_text(text), len(text)) for name, text in {**own, **samples}.items() if text]
    sizes.sort(key=lambda size: -size[1] / size[2])
    names = [name for name, _, _ in sizes]
    rates = [100 * tokens / characters for _, tokens, characters in sizes]
    counts = [f"{tokens:,} for {characters:,}" for _, tokens, characters in sizes]
    title = "Estimated tokens for every 100 characters"
    with canvas(1.3 + 0.3 * len(sizes)) as figure:
        axes = figure.add_subplot(xlim=(0, max(rates) * 1.3))
        bars = axes.barh(names, rates, color=[COLOURS["messages"] if name in own else GREY for name in names])
        axes.bar_label(bars, counts, padding=8, color=FAINT)
        axes.axvline(100 / 4, color=FAINT, linestyle="--", linewidth=1, zorder=0)
        axes.invert_yaxis()
        axes.tick_params(axis="y", length=0)
        axes.set_xlabel(
            "Dashed: four characters to a token. Blue: your turns.\n“10 for 43” is 10 tokens for 43 characters.",
            color=FAINT,
        )
        figure.suptitle(title, x=0, ha="left", weight="bold")
        rows = [f"{name}: {rate:.0f} ({count})" for name, rate, count in zip(names, rates, counts, strict=True)]
        return finish(figure, f"{title}. {'; '.join(rows)}.")
