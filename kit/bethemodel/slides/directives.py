"""What a deck can say beyond Markdown. Code and figures come from the source and notebooks, so they cannot drift."""

import base64
import functools
import inspect
import json
import pkgutil
import re
import struct
import textwrap
from collections.abc import Callable
from typing import Any, ClassVar

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective, SphinxRole

from bethemodel.core.json_text import Json
from bethemodel.lessons import copies
from bethemodel.slides.resources import TEMPLATES

_NOTE_PARTS = ("Say", "Ask", "Often wrong")


def _cell(reference: str) -> Json:
    """`NOTEBOOK | TEXT` is the first code cell that holds the text."""
    name, text = (part.strip() for part in reference.split("|", 1))
    for cell in _cells(name):
        if cell["cell_type"] == "code" and text in "".join(cell["source"]):
            return cell
    raise LookupError(f"No code cell of {name} holds {text!r}.")


@functools.cache
def _cells(name: str) -> list[Json]:
    return list(json.loads(copies.find(name).read_bytes())["cells"])


def _plain(cell: Json) -> str:
    texts = ("".join(output.get("text") or output["data"]["text/plain"]) for output in cell["outputs"])
    return "\n".join(text.rstrip("\n") for text in texts).replace("The stand-in is answering.\n", "")


def _excerpt(text: str, options: Json) -> str:
    """The lines from the first that holds `from` to the next that holds `to`."""
    lines = text.splitlines()
    try:
        start = next(i for i, line in enumerate(lines) if options.get("from", "") in line)
        end = next(i for i in range(start, len(lines)) if options["to"] in lines[i]) if "to" in options else len(lines)
    except StopIteration:
        raise LookupError(f"No line matches {options}.") from None
    return textwrap.dedent("\n".join(lines[start : end + 1]))


def _rows(lines: list[str]) -> list[list[str]]:
    return [[*(part.strip() for part in line.split("|")), "", ""][:3] for line in lines if line.strip()]


def notes(minutes: str, lines: list[str], options: Json) -> str:
    found = re.findall(
        rf"(?ms)^({'|'.join(_NOTE_PARTS)}): (.+?)(?=^(?:{'|'.join(_NOTE_PARTS)}): |\Z)", "\n".join(lines)
    )
    if tuple(label for label, _ in found) != _NOTE_PARTS:
        raise ValueError(f"Notes have three parts, in this order: {', '.join(_NOTE_PARTS)}.")
    return TEMPLATES.macro("slides.html", "notes", float(minutes), found)


def source(name: str, lines: list[str], options: Json) -> str:
    return TEMPLATES.macro(
        "slides.html", "code", _excerpt(inspect.getsource(pkgutil.resolve_name(name)), options), "python"
    )


def cell(reference: str, lines: list[str], options: Json) -> str:
    code = copies.without_solutions("".join(_cell(reference)["source"]))
    return TEMPLATES.macro("slides.html", "code", _excerpt(code, options), "python")


def output(reference: str, lines: list[str], options: Json) -> str:
    found = _cell(reference)
    last = found["outputs"][-1].get("data", {})
    if "image/png" in last and not options:
        png = "".join(last["image/png"]).strip()
        width, height = struct.unpack(">II", base64.b64decode(png)[16:24])
        return TEMPLATES.macro("slides.html", "picture", png, "".join(last["text/plain"]), tall=width < 1.5 * height)
    if "text/html" in last and not options:
        return TEMPLATES.macro("slides.html", "view", "".join(last["text/html"]))
    return TEMPLATES.macro("slides.html", "code", _excerpt(_plain(found), options), "plaintext")


def boxes(joiner: str, lines: list[str], options: Json) -> str:
    return TEMPLATES.macro("slides.html", "boxes", _rows(lines), joiner)


def sequence(lanes: str, lines: list[str], options: Json) -> str:
    names = [lane.strip() for lane in lanes.split("|")]
    steps = [(names.index(sender), names.index(receiver), words) for sender, receiver, words in _rows(lines)]
    return TEMPLATES.macro("slides.html", "sequence", names, steps)


def _directive(draw: Callable[[str, list[str], Json], str]) -> type[SphinxDirective]:
    class Drawn(SphinxDirective):
        optional_arguments, final_argument_whitespace, has_content = 1, True, True
        option_spec: ClassVar[Any] = {"from": str, "to": str}

        def run(self) -> list[nodes.Node]:
            try:
                html = draw("".join(self.arguments), list(self.content), self.options)
            except (LookupError, ValueError, AttributeError, ImportError) as error:
                raise self.error(f"{self.name} {''.join(self.arguments)}: {error}") from None
            return [nodes.raw("", html, format="html")]

    return Drawn


class Value(SphinxRole):
    """`NOTEBOOK | TEXT | PATTERN` is the pattern's first group in that cell's stored output."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        name, text, pattern = self.text.split("|", 2)
        if not (found := re.search(pattern.strip(), _plain(_cell(f"{name}|{text}")))):
            raise LookupError(f"The output for {self.text!r} does not match.")
        return [nodes.Text(found[1])], []


class Figure(SphinxRole):
    """`NOTEBOOK | TEXT | NAME` is a figure of the verdict that the cell stored. `NAME:FORMAT` sets its format."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        reference, _separator, figure = self.text.rpartition("|")
        name, _separator, number_format = figure.strip().partition(":")
        for stored_output in _cell(reference)["outputs"]:
            figures = stored_output.get("metadata", {}).get("bethemodel", {}).get("figures", {})
            if name in figures:
                return [nodes.Text(format(figures[name], number_format or ","))], []
        raise LookupError(f"No verdict has the figure that {self.text!r} asks for.")


def setup(app: Sphinx) -> Json:
    for draw in (notes, source, cell, output, boxes, sequence):
        app.add_directive(draw.__name__, _directive(draw))
    app.add_role("value", Value())
    app.add_role("figure", Figure())
    return {"parallel_read_safe": True}
