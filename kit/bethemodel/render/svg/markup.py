"""Writing elements as SVG text.

GitHub filters the SVG in a notebook, and removes styles, patterns and links. So pictures use only the basic shapes, and
each shape has its colour in an attribute. Arrowheads and hatching are drawn as shapes too.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from xml.etree import ElementTree

from bethemodel.render.svg.colours import Colour
from bethemodel.render.svg.geometry import Point

Attributes = Mapping[str, str | float | Colour]

# XML has no way to write these, not even escaped. One of them in a learner's text would break the whole image.
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Element:
    """One SVG element, whose colours are not yet written as text."""

    tag: str
    attributes: Attributes
    text: str = ""


def write_svg(attributes: Attributes, elements: Sequence[Element], *, themed: bool) -> str:
    """Write a whole `<svg>`. Its colours are the theme's variables if it is `themed`, and else fixed values."""
    root = ElementTree.Element("svg", _write_attributes(attributes, themed), xmlns="http://www.w3.org/2000/svg")
    for element in elements:
        child = ElementTree.SubElement(root, element.tag, _write_attributes(element.attributes, themed))
        child.text = valid_in_xml(element.text)
        child.tail = "\n"  # one element to a line keeps a stored notebook's changes readable
    return ElementTree.tostring(root, encoding="unicode")


def valid_in_xml(text: str) -> str:
    """Replace each character that XML forbids."""
    return _NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", text)


def write_path(points: Sequence[Point]) -> str:
    """Write the commands of a `<path>` through some points. Level and upright lines have a shorter form."""
    commands = []
    last_x = last_y = None
    for point in points:
        x, y = _write_number(point.x), _write_number(point.y)
        if last_x is None:
            commands.append(f"M{x} {y}")
        elif x != last_x and y != last_y:
            commands.append(f"L{x} {y}")
        elif x != last_x:
            commands.append(f"H{x}")
        elif y != last_y:
            commands.append(f"V{y}")
        last_x, last_y = x, y
    return "".join(commands)


def _write_attributes(attributes: Attributes, themed: bool) -> dict[str, str]:
    written = {}
    for name, value in attributes.items():
        if isinstance(value, Colour):
            written[name] = value.css_variable if themed else value.value
        elif isinstance(value, str):
            written[name] = value
        else:
            written[name] = _write_number(value)
    return written


def _write_number(number: float) -> str:
    """Round to a tenth of a pixel, so that the output is short and is the same on every machine."""
    return f"{number:z.1f}".removesuffix(".0")
