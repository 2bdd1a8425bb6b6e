"""The newest message beside the whole request, to scale."""

import math

from bethemodel.core.request import PARTS
from bethemodel.core.turn import Turn
from bethemodel.render.picture import ALERT, COLOURS, FAINT, Picture, canvas, finish
from bethemodel.tokens.count import count_text


def message_to_scale(turn: Turn, guess: int | None = None) -> Picture:
    from matplotlib.collections import PatchCollection
    from matplotlib.patches import Patch, Rectangle

    tokens, request = turn.tokens, turn.request
    typed = sum(count_text(request.items[i].text) for i in request.newest() if request.items[i].part == "messages")
    parts = tokens.by_part()
    parts["messages"] -= typed
    groups = [(PARTS[part], count, COLOURS[part]) for part, count in parts.items() if count]
    groups.append(("The new message", typed, ALERT))
    squares = [colour for _, count, colour in groups for _ in range(count)]
    columns = max(20, round(math.sqrt(len(squares) * 3)))
    rows = math.ceil(len(squares) / columns)

    title = f"The new message is {typed:,} of {tokens.total:,} tokens ({typed / tokens.total:.1%})"
    guessed = "" if guess is None else f" The guess was {guess:,}."
    with canvas(3.3) as figure:
        axes = figure.add_subplot(xlim=(0, columns), ylim=(rows, 0), aspect="equal")
        cells = [Rectangle((index % columns, index // columns), 0.85, 0.85) for index in range(len(squares))]
        axes.add_collection(PatchCollection(cells, facecolors=squares, linewidths=0))
        axes.set_axis_off()
        axes.set_title(title, pad=22)
        axes.text(0, 1.04, f"One square is one token, estimated.{guessed}", transform=axes.transAxes, color=FAINT)
        keys = [Patch(color=colour, label=f"{name}: {count:,}") for name, count, colour in groups]
        figure.legend(handles=keys, loc="outside lower center", ncols=2, handlelength=0.9)
        return finish(figure, f"{title}. {', '.join(f'{name}: {count:,}' for name, count, _ in groups)}.{guessed}")
