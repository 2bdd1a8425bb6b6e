"""The surface that a picture is drawn on."""

from collections.abc import Sequence
from typing import Literal

from bethemodel.i18n import language
from bethemodel.render.picture import Picture
from bethemodel.render.svg.colours import Colour
from bethemodel.render.svg.geometry import Box, Point
from bethemodel.render.svg.markup import Attributes, Element, valid_in_xml, write_path, write_svg
from bethemodel.render.svg.text import Font

Align = Literal["start", "middle", "end"]

_WIDTH_PX = 600  # about half of a laptop's screen
_MARGIN_PX = 12
_MAX_PARAGRAPH_LINES = 4
_BASELINE_EM = 0.35  # how far below the middle of a line the letters stand


class Canvas:
    """A picture that is being drawn. It has a fixed width, starts with its title, and grows downwards."""

    left = _MARGIN_PX
    right = _WIDTH_PX - _MARGIN_PX
    width = right - left

    def __init__(self, title: str) -> None:
        self.title = title
        self._bottom: float = _MARGIN_PX
        self._elements: list[Element] = []
        self.paragraph(title, Font.TITLE)

    def reserve(self, height: float, gap: float = 0) -> Box:
        """Add an empty box of the full width, `gap` below everything so far, and return it."""
        top = self._bottom + gap
        self._bottom = top + height
        return Box(self.left, top, self.right, self._bottom)

    def paragraph(
        self, text: str, font: Font = Font.BODY, colour: Colour = Colour.INK, align: Align = "start", gap: float = 0
    ) -> None:
        """Add text below everything so far, on as many lines as it needs."""
        lines = font.wrap(text, self.width, _MAX_PARAGRAPH_LINES)
        self.text(self.reserve(len(lines) * font.line_height, gap), text, font, colour, align)

    def text(
        self, box: Box, text: str, font: Font = Font.BODY, colour: Colour = Colour.INK, align: Align = "start"
    ) -> None:
        """Write text half way down a box. It is wrapped and clipped to the box, so that it never covers other text."""
        lines = font.wrap(valid_in_xml(text), box.width, max_lines=round(box.height) // font.line_height)
        x = {"start": box.left, "middle": box.centre.x, "end": box.right}[align]
        style: dict[str, str | float | Colour] = {"font-size": font.size, "fill": colour}
        if font.is_bold:
            style["font-weight"] = "600"
        if align != "start":
            style["text-anchor"] = align
        first_middle = box.centre.y - (len(lines) - 1) * font.line_height / 2
        for index, line in enumerate(lines):
            y = first_middle + index * font.line_height + _BASELINE_EM * font.size
            self._elements.append(Element("text", {"x": x, "y": y, **style}, line))

    def rectangle(self, box: Box, colour: Colour, radius: float = 2, opacity: float = 1) -> None:
        """Fill a box. `radius` rounds its corners."""
        place = {"x": box.left, "y": box.top, "width": box.width, "height": box.height, "rx": radius}
        tint = {"fill-opacity": str(opacity)} if opacity < 1 else {}
        self._elements.append(Element("rect", {**place, "fill": colour, **tint}))

    def circle(self, centre: Point, radius: float, colour: Colour) -> None:
        """Fill a circle."""
        self._elements.append(Element("circle", {"cx": centre.x, "cy": centre.y, "r": radius, "fill": colour}))

    def polygon(self, corners: Sequence[Point], colour: Colour) -> None:
        """Fill the shape that has these corners."""
        self._elements.append(Element("path", {"d": write_path(corners) + "Z", "fill": colour}))

    def line(self, points: Sequence[Point], colour: Colour, width: float = 1, dashes: Sequence[int] = ()) -> None:
        """Draw a line through some points. `dashes` are the length of a dash and of the gap after it."""
        stroke: Attributes = {"fill": "none", "stroke": colour, "stroke-width": width}
        pattern = {"stroke-dasharray": " ".join(map(str, dashes))} if dashes else {}
        self._elements.append(Element("path", {"d": write_path(points), **stroke, **pattern}))

    def finish(self, description: str) -> Picture:
        """Return the picture. `description` gives its figures in words, for a screen reader or a terminal."""
        height = round(self._bottom + _MARGIN_PX)
        size = {"width": _WIDTH_PX, "height": height}
        root: Attributes = {**size, "viewBox": f"0 0 {_WIDTH_PX} {height}", "role": "img", "lang": language()}
        elements = [
            Element("title", {}, self.title),
            Element("desc", {}, description),
            Element("rect", {**size, "rx": 8, "fill": Colour.PAPER}),  # so that it can be read on a page of any colour
            *self._elements,
        ]
        return Picture(
            themed_svg=write_svg({**root, "style": "max-width: 100%; height: auto"}, elements, themed=True),
            standalone_svg=write_svg({**root, "font-family": "system-ui, sans-serif"}, elements, themed=False),
            description=description,
        )
