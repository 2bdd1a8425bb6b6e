"""The Sphinx extension that adds our blocks and the `{figure}` role to Markdown, and writes the pages for printing."""

from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective, SphinxRole

from bethemodel.core.json_text import Json
from bethemodel.slides import blocks
from bethemodel.slides.notebook_cells import find_cell
from bethemodel.slides.resources import PRINT_SUFFIX, TEMPLATES

_BLOCKS = {
    "notes": blocks.notes,
    "source": blocks.source,
    "cell": blocks.cell,
    "output": blocks.output,
    "boxes": blocks.boxes,
    "sequence": blocks.sequence,
}


class BlockDirective(SphinxDirective):
    """Turns any of our fenced blocks into HTML. A mistake in one is reported with its place in the deck."""

    optional_arguments = 1
    final_argument_whitespace = True
    has_content = True
    option_spec: ClassVar[Any] = {"from": str, "to": str}

    def run(self) -> list[nodes.Node]:
        argument = "".join(self.arguments)
        notebooks = list(map(Path, self.config.course_notebooks))
        block = blocks.Block(argument, list(self.content), self.options.get("from"), self.options.get("to"), notebooks)
        try:
            html = _BLOCKS[self.name](block)
        except Exception as error:  # a {source} block imports the author's own module, which may raise anything
            raise self.error(f"{self.name} {argument}: {error}") from None
        return [nodes.raw("", html, format="html")]


class FigureRole(SphinxRole):
    """Quotes a number from a stored verdict. Its text is `NOTEBOOK | TEXT | NAME`, and `NAME:FORMAT` sets a format."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        reference, _separator, name_and_format = self.text.rpartition("|")
        name, _separator, number_format = name_and_format.strip().partition(":")
        try:
            figure = find_cell(reference, list(map(Path, self.config.course_notebooks))).figure(name)
            return [nodes.Text(format(figure, number_format or ","))], []
        except (LookupError, ValueError, OSError) as error:
            return [], [self.inliner.reporter.error(f"figure {self.text}: {error}", line=self.lineno)]


def write_page_for_printing(app: Sphinx, name: str, template: str, context: Json, document: nodes.Node | None) -> None:
    """Write a deck's slides a second time, on a page that CSS alone lays out.

    reveal.js has a layout for printing, but a script makes it, and Chromium prints a blank page before that is done.
    """
    if document is not None:  # Sphinx's own pages, such as its index, have none
        page = TEMPLATES.render("print.html", title=context["title"], slides=context["body"])
        Path(app.outdir, name + PRINT_SUFFIX).write_text(page, encoding="utf-8")


def setup(app: Sphinx) -> Json:
    """Register the extension. Sphinx calls this."""
    app.add_config_value("course_notebooks", [], "env")
    for name in _BLOCKS:
        app.add_directive(name, BlockDirective)
    app.add_role("figure", FigureRole())
    app.connect("html-page-context", write_page_for_printing)
    return {"parallel_read_safe": True}
