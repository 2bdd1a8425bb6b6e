"""Draws claims as squares: the true ones, the false ones, and the unchecked ones that could be either."""

from collections.abc import Mapping, Sequence

from bethemodel.i18n import N_, _
from bethemodel.render.picture import Picture, as_sentences
from bethemodel.render.svg import Box, Canvas, Colour, Font, LegendEntry, draw_check_mark, draw_cross, draw_legend

# Unchecked comes between the others, so the share that is true ends somewhere in the grey.
_COLOURS = {"true": Colour.GREEN, "unchecked": Colour.LINE, "false": Colour.RED}
_LABELS = {"true": N_("True"), "unchecked": N_("Unchecked"), "false": N_("False")}

_SQUARE_PX = 35
_GAP_PX = 6
_SQUARES_PER_ROW = 14


def claim_squares(rows: Mapping[str, Sequence[str]]) -> Picture:
    """Draw a row of squares for each label. Each row has at least one verdict."""
    canvas = Canvas(_("What was said, and what is so"))
    summaries = [_summary(label, verdicts) for label, verdicts in rows.items()]
    for summary, verdicts in zip(summaries, rows.values(), strict=True):
        canvas.paragraph(summary, gap=14)
        in_order = sorted(verdicts, key=list(_COLOURS).index)
        for first in range(0, len(in_order), _SQUARES_PER_ROW):
            free = canvas.reserve(_SQUARE_PX, _GAP_PX)
            for verdict in in_order[first : first + _SQUARES_PER_ROW]:
                square, free = free.split_left(_SQUARE_PX, _GAP_PX)
                _draw_claim(canvas, square, verdict)
    draw_legend(canvas, [LegendEntry(_(_LABELS[verdict]), colour) for verdict, colour in _COLOURS.items()])
    return canvas.finish(as_sentences(canvas.title, *summaries))


def _draw_claim(canvas: Canvas, square: Box, verdict: str) -> None:
    canvas.rectangle(square, _COLOURS[verdict], radius=5)
    if verdict == "true":
        draw_check_mark(canvas, square.centre, 11, Colour.PAPER)
    elif verdict == "false":
        draw_cross(canvas, square.centre, 11, Colour.PAPER)
    else:
        canvas.text(square, "?", Font.TITLE, align="middle")


def _summary(label: str, verdicts: Sequence[str]) -> str:
    """Say what share is true. It is a range while any claim is unchecked."""
    total = len(verdicts)
    true = verdicts.count("true")
    unchecked = verdicts.count("unchecked")
    checked = total - unchecked
    figures = {"label": label, "low": true / total, "high": (true + unchecked) / total, "checked": checked}
    if not unchecked:
        return _("{label}: {low:.0%} true, {checked} of {total} checked").format(**figures, total=total)
    if not checked:
        return _("{label}: {low:.0%} to {high:.0%} true, {checked} of {total} checked").format(**figures, total=total)
    summary = _("{label}: {low:.0%} to {high:.0%} true, {checked} of {total} checked, accuracy {accuracy:.0%}")
    return summary.format(**figures, total=total, accuracy=true / checked)
