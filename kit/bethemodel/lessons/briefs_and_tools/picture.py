"""Draws what a whole job cost, turn by turn, and what each turn was spent on."""

from collections.abc import Sequence
from typing import Literal

from bethemodel.core.reply import Reply
from bethemodel.core.turn import Turn, internal
from bethemodel.i18n import N_, _, ngettext
from bethemodel.render.picture import Picture, as_sentences
from bethemodel.render.svg import Canvas, Colour, Font, LegendEntry, Scale, draw_legend, draw_x_axis, nice_ticks
from bethemodel.tokens.count import count_reply

Kind = Literal["work", "question", "wrong call", "rework"]
Steps = Sequence[tuple[Turn, Kind]]  # the turns of one try, each with what it was spent on

_LABELS: dict[Kind, str] = {
    "work": N_("Work"),
    "question": N_("Question"),
    "wrong call": N_("Wrong call"),
    "rework": N_("Rework"),
}
_COLOURS: dict[Kind, Colour] = {
    "work": Colour.BLUE,
    "question": Colour.PURPLE,
    "wrong call": Colour.AMBER,
    "rework": Colour.RED,
}


def cost_to_completion(rows: Sequence[tuple[str, Steps, bool]]) -> Picture:
    """Draw one bar for each try. A row is its label, its turns, and whether the job got done."""
    canvas = Canvas(_("The cost of the whole job"))
    highest = max(_total_tokens(steps) for _label, steps, _done in rows)
    scale = Scale(0, highest, canvas.left, canvas.right)
    summaries = []
    for label, steps, done in rows:
        summary = _summary(label, steps, done)
        summaries.append(summary)
        canvas.paragraph(summary, gap=16)
        free = canvas.reserve(40, gap=5)
        for turn, kind in steps:
            block, free = free.split_left(scale.length(_tokens(turn)))
            canvas.rectangle(block.inset(x=1), _COLOURS[kind], radius=3)

    draw_x_axis(canvas, canvas.reserve(22, gap=12), scale, nice_ticks(highest, 9))
    canvas.paragraph(_("Tokens in and out, estimated. One block is one turn."), Font.LABEL, Colour.FAINT, "middle")
    draw_legend(canvas, [LegendEntry(_(_LABELS[kind]), colour) for kind, colour in _COLOURS.items()])
    return canvas.finish(as_sentences(canvas.title, *summaries))


def _tokens(turn: Turn) -> int:
    """Count a turn's tokens, in and out."""
    outcome = internal(turn).outcome
    return turn.tokens.total + (count_reply(outcome) if isinstance(outcome, Reply) else 0)


def _total_tokens(steps: Steps) -> int:
    return sum(_tokens(turn) for turn, _kind in steps)


def _summary(label: str, steps: Steps, done: bool) -> str:
    turns = len(steps)
    if done:
        summary = ngettext(
            "{label}: {tokens:,} tokens in {turns:,} turn (first request: {first:,})",
            "{label}: {tokens:,} tokens in {turns:,} turns (first request: {first:,})",
            turns,
        )
    else:
        summary = ngettext(
            "{label}: {tokens:,} tokens in {turns:,} turn, and not done (first request: {first:,})",
            "{label}: {tokens:,} tokens in {turns:,} turns, and not done (first request: {first:,})",
            turns,
        )
    first_turn, _kind = steps[0]
    return summary.format(label=label, tokens=_total_tokens(steps), turns=turns, first=first_turn.tokens.total)
