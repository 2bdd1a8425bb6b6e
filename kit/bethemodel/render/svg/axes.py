"""Scales, which turn values into positions, and the axes that show them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from bethemodel.render.svg.canvas import Canvas
from bethemodel.render.svg.colours import Colour
from bethemodel.render.svg.geometry import Box, Point
from bethemodel.render.svg.text import Font

_TICK_FONT = Font.SMALL
_TICK_LENGTH_PX = 4
_LABEL_GAP_PX = 6


@dataclass(frozen=True)
class Scale:
    """Maps the values from `low` to `high` evenly onto the positions from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def position(self, value: float) -> float:
        """Return where a value is drawn."""
        if self.high == self.low:  # as when every count is zero
            return self.start
        return self.start + self._fraction(value) * (self.end - self.start)

    def length(self, amount: float) -> float:
        """Return how long a bar from `low` to `amount` is."""
        return abs(self.position(amount) - self.start)

    def _fraction(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)


class LogScale(Scale):
    """A scale on which each tenfold step has the same length. Its values must be above zero."""

    def _fraction(self, value: float) -> float:
        return math.log(value / self.low) / math.log(self.high / self.low)


def nice_ticks(high: float, max_steps: int, smallest_step: float = 1) -> list[float]:
    """Return round values from 0 up to `high`. The step is 1, 2 or 5 times a power of ten."""
    shortest = max(high / max(max_steps, 1), smallest_step)
    power = 10 ** math.floor(math.log10(shortest))
    step = next(power * multiple for multiple in (1, 2, 5, 10, 20) if power * multiple >= shortest)
    return [round(index * step, 10) for index in range(math.floor(high / step + 1e-9) + 1)]


def draw_x_axis(canvas: Canvas, band: Box, scale: Scale, ticks: Sequence[float]) -> None:
    """Draw a line along the top of `band`, with labelled ticks under it. A label that has no room is left out."""
    canvas.line([Point(band.left, band.top), Point(band.right, band.top)], Colour.GREY)
    _tick_marks, labels = band.split_top(_TICK_LENGTH_PX)
    free_from = -math.inf
    for tick in sorted(ticks, key=scale.position):
        x = scale.position(tick)
        canvas.line([Point(x, band.top), Point(x, labels.top)], Colour.GREY)
        label = _tick_label(tick)
        width = _TICK_FONT.width(label)
        left = min(x - width / 2, canvas.right + _LABEL_GAP_PX - width)
        if left >= free_from:
            canvas.text(labels.between(left, left + width), label, _TICK_FONT, Colour.FAINT, "middle")
            free_from = left + width + _LABEL_GAP_PX


def draw_y_axis(canvas: Canvas, plot: Box, scale: Scale, ticks: Sequence[float]) -> None:
    """Draw a grid line across `plot` for each tick, with its label on the left. Call it before drawing the data."""
    for tick in ticks:
        y = scale.position(tick)
        canvas.line([Point(plot.left, y), Point(plot.right, y)], Colour.LINE)
        half_line = _TICK_FONT.line_height / 2
        label = Box(canvas.left, y - half_line, plot.left - _LABEL_GAP_PX, y + half_line)
        canvas.text(label, _tick_label(tick), _TICK_FONT, Colour.FAINT, "end")


def y_axis_width(ticks: Sequence[float]) -> float:
    """Return the room that the labels of these ticks need on the left of a plot."""
    return _TICK_FONT.widest(map(_tick_label, ticks)) + _LABEL_GAP_PX


def _tick_label(tick: float) -> str:
    return f"{tick:,.10g}"
