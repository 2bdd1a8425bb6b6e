"""Draws how many tokens several texts take for their number of characters."""

from collections.abc import Mapping
from dataclasses import dataclass

from bethemodel.i18n import _, pgettext
from bethemodel.render.picture import Picture, as_sentences
from bethemodel.render.svg import Canvas, Colour, Font, Point, Scale, draw_x_axis, nice_ticks
from bethemodel.tokens.count import count_text

_RULE_OF_THUMB = 25  # tokens for 100 characters, at four characters to a token
_ROW_HEIGHT_PX = 32
_MAX_NAME_WIDTH_PX = 190


@dataclass(frozen=True)
class _Bar:
    name: str
    tokens: int
    characters: int

    @property
    def rate(self) -> float:
        """The tokens for every 100 characters."""
        return 100 * self.tokens / self.characters

    @property
    def counts(self) -> str:
        label = pgettext("tokens for characters", "{tokens:,} for {characters:,}")
        return label.format(tokens=self.tokens, characters=self.characters)


def tokens_against_characters(own: Mapping[str, str], samples: Mapping[str, str]) -> Picture:
    """Draw one bar for each named text, with the most costly first. The learner's `own` texts are coloured."""
    bars = [_Bar(name, count_text(text), len(text)) for name, text in {**own, **samples}.items() if text]
    bars.sort(key=lambda bar: bar.rate, reverse=True)

    canvas = Canvas(_("Estimated tokens for every 100 characters"))
    name_width = min(Font.LABEL.widest(bar.name for bar in bars), _MAX_NAME_WIDTH_PX)
    names, plot = canvas.reserve(len(bars) * _ROW_HEIGHT_PX, gap=10).split_left(name_width, gap=8)
    highest = max([100, *(bar.rate for bar in bars)])
    counts_width = Font.LABEL.widest(bar.counts for bar in bars) + 8
    scale = Scale(0, highest, plot.left, plot.right - counts_width)

    rule_x = scale.position(_RULE_OF_THUMB)
    canvas.line([Point(rule_x, plot.top), Point(rule_x, plot.bottom)], Colour.FAINT, dashes=(4, 3))
    for bar, name, row in zip(bars, names.rows(len(bars)), plot.rows(len(bars)), strict=True):
        canvas.text(name, bar.name, Font.LABEL, align="end")
        end = scale.position(bar.rate)
        canvas.rectangle(row.between(row.left, end).inset(y=4), Colour.BLUE if bar.name in own else Colour.LINE)
        counts_left = max(end, rule_x) + 8  # so that the dashed line never crosses the figures
        canvas.text(row.between(counts_left, row.right), bar.counts, Font.LABEL, Colour.FAINT)
    draw_x_axis(canvas, canvas.reserve(22).between(plot.left, plot.right), scale, nice_ticks(highest, 6))
    canvas.paragraph(_("Dashed: four characters to a token. Blue: your turns."), Font.LABEL, Colour.FAINT, gap=8)
    canvas.paragraph(_("“10 for 43” is 10 tokens for 43 characters."), Font.LABEL, Colour.FAINT, gap=2)

    figures = [
        _("{name}: {rate:.0f} ({counts})").format(name=bar.name, rate=bar.rate, counts=bar.counts) for bar in bars
    ]
    return canvas.finish(as_sentences(canvas.title, "; ".join(figures)))
