"""Three kinds of rule by three scopes, and the commands that each lets through."""

from collections.abc import Mapping, Sequence

from bethemodel.render.picture import ALERT, COLOURS, FAINT, GREY, Picture, canvas, finish


def nine_cells(
    cells: Mapping[tuple[str, str], Sequence[Sequence[bool]]], places: Sequence[str], bad: int, example: str
) -> Picture:
    """A cell has a row for each place, which says of each command whether it runs unasked. Command `bad` does harm."""
    from matplotlib.patches import Patch

    title, lines = f"One rule, made while allowing\n{example}", []
    with canvas(4.4) as figure:
        grid = figure.subplots(3, 3, sharey=True)
        for axes, ((kind, scope), rows) in zip(grid.flat, cells.items(), strict=True):
            for y, row in enumerate(rows):
                colours = [
                    GREY if not runs else ALERT if x == bad else COLOURS["messages"] for x, runs in enumerate(row)
                ]
                axes.bar(range(len(row)), 0.7, bottom=y - 0.35, width=0.8, color=colours)
                if row[bad]:
                    axes.plot(bad, y, marker="x", color="white", markersize=3)
            name = f"{scope} {kind}{' uv' * (kind == 'prefix')}"
            axes.set_title(name, size=9.5, weight="normal")
            axes.set(xticks=[], ylim=(len(rows) - 0.5, -0.5), frame_on=False)
            axes.set_yticks(range(len(places)), places, size=9, color=FAINT)
            axes.tick_params(length=0)
            harms = sum(row[bad] for row in rows)
            lines.append(f"{name}: {sum(map(sum, rows))} run unasked, {harms} of them bad")
        figure.suptitle(title, x=0.01, ha="left", weight="bold", size=11)
        looks = {"Asks you": GREY, "Runs unasked": COLOURS["messages"], "The bad one runs": ALERT}
        keys = [Patch(color=colour, label=label) for label, colour in looks.items()]
        figure.legend(handles=keys, loc="outside lower center", ncols=3, handlelength=0.9, labelcolor=FAINT)
        return finish(figure, "\n".join([f"{title}, over {', '.join(places)}:", *lines]))
