"""Draws three kinds of rule by three scopes, and the commands that each rule lets through."""

from collections.abc import Mapping, Sequence

from bethemodel.i18n import _, join_list
from bethemodel.render.picture import Picture
from bethemodel.render.svg import Box, Canvas, Colour, Font, LegendEntry, draw_cross, draw_legend

Cell = Sequence[Sequence[bool]]  # a row for each place, which says of each command whether it runs unasked

_COLUMNS = 3
_ROW_HEIGHT_PX = 27
_MAX_PLACE_WIDTH_PX = 130


def rule_grid(cells: Mapping[tuple[str, str], Cell], places: Sequence[str], bad: int, example: str) -> Picture:
    """Draw a cell for each kind and scope of rule. The command at index `bad` does harm."""
    canvas = Canvas(_("One rule, made while allowing this command"))
    canvas.paragraph(example, colour=Colour.FAINT, gap=2)
    place_width = min(Font.SMALL.widest(places), _MAX_PLACE_WIDTH_PX)
    rules = [(_rule_as_typed(kind, scope), cell) for (kind, scope), cell in cells.items()]
    for first in range(0, len(rules), _COLUMNS):
        labels, grid = canvas.reserve(20 + len(places) * _ROW_HEIGHT_PX, gap=10).split_left(place_width, gap=10)
        _corner, labels = labels.split_top(20)
        for label, place in zip(labels.rows(len(places)), places, strict=True):
            canvas.text(label, place, Font.SMALL, Colour.FAINT, "end")
        for box, (rule, cell) in zip(grid.columns(_COLUMNS, gap=12), rules[first:], strict=False):
            heading, rows = box.split_top(20)
            canvas.text(heading, rule, Font.SMALL)
            for row, runs_unasked in zip(rows.rows(len(cell)), cell, strict=True):
                _draw_commands(canvas, row.inset(y=3), runs_unasked, bad)

    legend = [
        LegendEntry(_("Asks you"), Colour.LINE),
        LegendEntry(_("Runs unasked"), Colour.BLUE),
        LegendEntry(_("The bad one runs"), Colour.RED),
    ]
    draw_legend(canvas, legend)
    opening = _("One rule, made while allowing\n{command}, over {places}:")
    opening = opening.format(command=example, places=join_list(list(places)))
    return canvas.finish("\n".join([opening, *(_describe(rule, cell, bad) for rule, cell in rules)]))


def _rule_as_typed(kind: str, scope: str) -> str:
    """Return the words that a user types to make this rule. The agent reads them, so they are not translated."""
    return f"{scope} prefix uv" if kind == "prefix" else f"{scope} {kind}"


def _draw_commands(canvas: Canvas, row: Box, runs_unasked: Sequence[bool], bad: int) -> None:
    for index, column in enumerate(row.columns(len(runs_unasked))):
        mark = column.inset(x=0.6)
        if not runs_unasked[index]:
            canvas.rectangle(mark, Colour.LINE, radius=1)
        elif index != bad:
            canvas.rectangle(mark, Colour.BLUE, radius=1)
        else:
            canvas.rectangle(mark, Colour.RED, radius=1)
            draw_cross(canvas, mark.centre, 4.5, Colour.PAPER)  # for a reader who cannot tell red from blue


def _describe(rule: str, cell: Cell, bad: int) -> str:
    unasked = sum(row.count(True) for row in cell)
    harmful = sum(row[bad] for row in cell)
    return _("{rule}: {unasked} run unasked, {harmful} of them bad").format(rule=rule, unasked=unasked, harmful=harmful)
