"""What a whole job cost, turn by turn, and what each turn was spent on."""

from collections.abc import Sequence
from typing import Literal

from bethemodel.core.reply import Reply
from bethemodel.core.turn import Turn, internal
from bethemodel.render.picture import ALERT, COLOURS, FAINT, Picture, canvas, finish
from bethemodel.tokens.count import count_reply

Kind = Literal["work", "question", "wrong call", "rework"]
_COLOURS: dict[Kind, str] = {
    "work": COLOURS["messages"],
    "question": COLOURS["instructions"],
    "wrong call": COLOURS["tools"],
    "rework": ALERT,
}


def _cost(turn: Turn) -> int:
    return turn.tokens.total + (count_reply(outcome) if isinstance(outcome := internal(turn).outcome, Reply) else 0)


def cost_to_completion(rows: Sequence[tuple[str, Sequence[tuple[Turn, Kind]], bool]]) -> Picture:
    """Each row is a label, the turns of one try, and whether the job got done."""
    from matplotlib.patches import Patch

    lines = []
    with canvas(1.4 + 0.85 * len(rows)) as figure:
        axes = figure.add_subplot(ylim=(len(rows) - 0.6, -0.65), yticks=[])
        for row, (label, steps, done) in enumerate(rows):
            spent = 0
            for turn, kind in steps:
                axes.barh(row, _cost(turn), 0.42, left=spent, color=_COLOURS[kind], edgecolor="white", linewidth=2)
                spent += _cost(turn)
            turns = f"{len(steps)} turn{'s' * (len(steps) != 1)}"
            line = f"{label}: {spent:,} tokens in {turns}{'' if done else ', and not done'}"
            lines.append(f"{line} (first request: {steps[0][0].tokens.total:,})")
            axes.text(0, row - 0.28, lines[-1])
        axes.spines["left"].set_visible(False)
        axes.set_title("The cost of the whole job")
        axes.set_xlabel("Tokens in and out, estimated. One block is one turn.", color=FAINT)
        keys = [Patch(color=colour, label=kind.capitalize()) for kind, colour in _COLOURS.items()]
        figure.legend(handles=keys, loc="outside lower center", ncols=4, handlelength=0.9)
        return finish(figure, f"The cost of the whole job. {'. '.join(lines)}.")
