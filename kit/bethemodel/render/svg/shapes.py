"""Shapes that are made of several lines or rectangles."""

import math
from collections.abc import Iterable

from bethemodel.render.svg.canvas import Canvas
from bethemodel.render.svg.colours import Colour
from bethemodel.render.svg.geometry import Box, Point

_ARROWHEAD_PX = 9
_HATCH_SPACING_PX = 7


def draw_arrow(canvas: Canvas, start: Point, tip: Point, colour: Colour, width: float = 2) -> None:
    """Draw a straight arrow from `start` to `tip`."""
    angle = math.atan2(tip.y - start.y, tip.x - start.x)

    def behind_tip(distance: float, turn: float = 0) -> Point:
        return Point(tip.x - distance * math.cos(angle + turn), tip.y - distance * math.sin(angle + turn))

    canvas.line([start, behind_tip(_ARROWHEAD_PX / 2)], colour, width)
    canvas.polygon([tip, behind_tip(_ARROWHEAD_PX, 0.5), behind_tip(_ARROWHEAD_PX, -0.5)], colour)


def draw_cross(canvas: Canvas, centre: Point, size: float, colour: Colour) -> None:
    """Draw an X. It is not text, since many fonts have no such character."""
    box = Box.around(centre, size, size)
    canvas.line([Point(box.left, box.top), Point(box.right, box.bottom)], colour, size / 4)
    canvas.line([Point(box.left, box.bottom), Point(box.right, box.top)], colour, size / 4)


def draw_check_mark(canvas: Canvas, centre: Point, size: float, colour: Colour) -> None:
    """Draw a check mark of the same weight as a cross of this size."""
    box = Box.around(centre, size * 1.3, size)
    corner = Point(box.left + box.width / 3, box.bottom)
    canvas.line([Point(box.left, centre.y), corner, Point(box.right, box.top)], colour, size / 4)


def draw_hatching(canvas: Canvas, box: Box, colour: Colour) -> None:
    """Outline a box and fill it with slanting lines, which marks it as different without relying on colour."""
    canvas.rectangle(box, colour, radius=0, opacity=0.08)
    # Each line starts `distance` along the left and bottom edges, and ends as far along the top and right edges.
    for distance in range(_HATCH_SPACING_PX, math.ceil(box.width + box.height), _HATCH_SPACING_PX):
        start = Point(box.left + max(distance - box.height, 0), box.top + min(distance, box.height))
        end = Point(box.left + min(distance, box.width), box.top + max(distance - box.width, 0))
        canvas.line([start, end], colour)
    top_left, bottom_right = Point(box.left, box.top), Point(box.right, box.bottom)
    canvas.line([top_left, Point(box.right, box.top), bottom_right, Point(box.left, box.bottom), top_left], colour)


def draw_stacked_bar(canvas: Canvas, column: Box, layers: Iterable[tuple[float, Colour]], opacity: float = 1) -> None:
    """Stack layers upwards from the bottom of a column. Each layer is a height and a colour."""
    bottom = column.bottom
    for height, colour in layers:
        if height > 0:
            canvas.rectangle(Box(column.left, bottom - height, column.right, bottom), colour, 0, opacity)
            bottom -= height
