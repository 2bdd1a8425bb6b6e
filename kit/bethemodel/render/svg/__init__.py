"""A small toolkit that draws the lessons' pictures as SVG.

Make a `Canvas`, reserve a `Box` on it for each part from the top down, draw in the boxes, and call `finish`.
All lengths are in pixels at the picture's natural size, and y grows downwards.
"""

from bethemodel.render.svg.axes import LogScale, Scale, draw_x_axis, draw_y_axis, nice_ticks, y_axis_width
from bethemodel.render.svg.canvas import Canvas
from bethemodel.render.svg.colours import PART_COLOURS, Colour
from bethemodel.render.svg.geometry import Box, Point
from bethemodel.render.svg.legend import LegendEntry, draw_legend
from bethemodel.render.svg.shapes import draw_arrow, draw_check_mark, draw_cross, draw_hatching, draw_stacked_bar
from bethemodel.render.svg.text import Font

__all__ = [
    "PART_COLOURS",
    "Box",
    "Canvas",
    "Colour",
    "Font",
    "LegendEntry",
    "LogScale",
    "Point",
    "Scale",
    "draw_arrow",
    "draw_check_mark",
    "draw_cross",
    "draw_hatching",
    "draw_legend",
    "draw_stacked_bar",
    "draw_x_axis",
    "draw_y_axis",
    "nice_ticks",
    "y_axis_width",
]
