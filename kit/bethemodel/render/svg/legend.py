"""The legend under a picture, which says what each colour means."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from bethemodel.render.svg.canvas import Canvas
from bethemodel.render.svg.colours import Colour
from bethemodel.render.svg.geometry import Box, Point
from bethemodel.render.svg.shapes import draw_hatching
from bethemodel.render.svg.text import Font

_FONT = Font.LABEL
_ROW_HEIGHT_PX = 22
_SYMBOL_PX = 14
_SYMBOL_GAP_PX = 6
_ENTRY_GAP_PX = 14


@dataclass(frozen=True)
class LegendEntry:
    """A label, and the colour and symbol of the marks that it names."""

    label: str
    colour: Colour
    symbol: Literal["square", "dot", "line", "hatching"] = "square"


def draw_legend(canvas: Canvas, entries: Iterable[LegendEntry]) -> None:
    """Add a legend below everything so far. It starts a new row whenever one is full."""
    free = canvas.reserve(_ROW_HEIGHT_PX, gap=10)
    for entry in entries:
        width = min(_SYMBOL_PX + _SYMBOL_GAP_PX + _FONT.width(entry.label), canvas.width)
        if width > free.width:
            free = canvas.reserve(_ROW_HEIGHT_PX)
        box, free = free.split_left(width, _ENTRY_GAP_PX)
        symbol, label = box.split_left(_SYMBOL_PX, _SYMBOL_GAP_PX)
        _draw_symbol(canvas, Box.around(symbol.centre, _SYMBOL_PX, _SYMBOL_PX), entry)
        canvas.text(label, entry.label, _FONT)


def _draw_symbol(canvas: Canvas, box: Box, entry: LegendEntry) -> None:
    match entry.symbol:
        case "square":
            canvas.rectangle(box.inset(1, 1), entry.colour)
        case "dot":
            canvas.circle(box.centre, 3, entry.colour)
        case "line":
            canvas.line([Point(box.left, box.centre.y), Point(box.right, box.centre.y)], entry.colour, width=3)
        case "hatching":
            draw_hatching(canvas, box.inset(1, 1), entry.colour)
