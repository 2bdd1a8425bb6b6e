"""A table for a cell's output, whose columns line up in any script."""

from collections.abc import Sequence

from wcwidth import ljust, rjust, width


def format_table(rows: Sequence[Sequence[str]]) -> str:
    """Align the first column to the left, and the others, which hold figures, to the right."""
    first_width, *other_widths = (max(map(width, column)) for column in zip(*rows, strict=True))
    lines = ["  ".join([ljust(first, first_width), *map(rjust, others, other_widths)]) for first, *others in rows]
    return "\n".join(line.rstrip() for line in lines)
