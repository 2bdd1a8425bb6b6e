"""Claims as squares: true, false, and the unchecked ones that could be either."""

from collections.abc import Mapping, Sequence

from bethemodel.render.picture import ALERT, COLOURS, FAINT, GREY, INK, Picture, canvas, finish

# Unchecked lies between the others, so the true share ends somewhere in the grey.
_LOOKS = {"true": (COLOURS["results"], "✓"), "unchecked": (GREY, "?"), "false": (ALERT, "✗")}


def _summary(verdicts: Sequence[str]) -> str:
    true, unchecked, total = verdicts.count("true"), verdicts.count("unchecked"), len(verdicts)
    share = f"{true / total:.0%}" + (f" to {(true + unchecked) / total:.0%}" if unchecked else "")
    accuracy = f", accuracy {true / (total - unchecked):.0%}" if 0 < unchecked < total else ""
    return f"{share} true, {total - unchecked} of {total} checked{accuracy}"


def true_false_unchecked(rows: Mapping[str, Sequence[str]]) -> Picture:
    """Each row has a label and at least one verdict."""
    from matplotlib.patches import Patch, Rectangle

    lines = [f"{label}: {_summary(verdicts)}" for label, verdicts in rows.items()]
    columns = max(14, *map(len, rows.values()))
    with canvas(0.9 + 0.75 * len(rows)) as figure:
        axes = figure.add_subplot(xlim=(0, columns), ylim=(1.8 * len(rows), 0), aspect="equal", anchor="W")
        for row, (line, verdicts) in enumerate(zip(lines, rows.values(), strict=True)):
            top = 1.8 * row + 0.7
            axes.text(0, top - 0.18, line)
            for column, verdict in enumerate(sorted(verdicts, key=list(_LOOKS).index)):
                colour, mark = _LOOKS[verdict]
                axes.add_patch(Rectangle((column, top), 0.85, 0.85, facecolor=colour))
                ink = INK if verdict == "unchecked" else "white"
                axes.text(column + 0.425, top + 0.45, mark, color=ink, ha="center", va="center", size=13)
        axes.set_axis_off()
        axes.set_title("What was said, and what is so")
        keys = [Patch(color=colour, label=verdict.capitalize()) for verdict, (colour, _) in _LOOKS.items()]
        figure.legend(handles=keys, loc="outside lower center", ncols=3, handlelength=0.9, labelcolor=FAINT)
        return finish(figure, f"What was said, and what is so. {'. '.join(lines)}.")
