"""The view of how full the context window is, turn by turn."""

from collections.abc import Iterable

from bethemodel.core.request import PARTS, Part
from bethemodel.core.turn import InternalTurn, Turn
from bethemodel.i18n import N_, _, join_list, ngettext
from bethemodel.render.view import View
from bethemodel.see.arguments import require_turns
from bethemodel.see.rendering import render_view

MAX_BARS = 30
_PART_SIZE_LABELS: dict[Part, str] = {
    "instructions": N_("instructions {count:,}"),
    "tools": N_("tool definitions {count:,}"),
    "messages": N_("messages {count:,}"),
    "results": N_("tool results {count:,}"),
}


def window(turns: Iterable[Turn], limit: int | None = None) -> View:
    """Show each request's size, by part. `limit` draws a context window of that many tokens."""
    if limit is not None and (type(limit) is not int or limit < 1):
        raise ValueError(_("The limit is a whole number of tokens above 0, not {value!r}.").format(value=limit))
    all_turns = require_turns(turns)
    shown = _sample(all_turns)
    largest = max((turn.tokens.total for turn in shown), default=0)
    title = _title(len(all_turns), largest, limit)
    note = ""
    if len(shown) < len(all_turns):
        note = _("Showing {count} turns: the first, the last, and the largest of each stretch between.")
        note = note.format(count=len(shown))
    return render_view(
        "window",
        [title, *(_text_line(turn, limit) for turn in shown), note],
        title=title,
        turns=shown,
        parts=[part for part in PARTS if any(turn.tokens.by_part()[part] for turn in shown)],
        limit=limit,
        full_width_tokens=max(largest, limit or 1),
        note=note,
    )


def _sample(turns: list[InternalTurn]) -> list[InternalTurn]:
    """Choose at most MAX_BARS turns. The largest of each stretch is kept, so that no overflow is hidden."""
    if len(turns) <= MAX_BARS:
        return turns
    first, *middle, last = turns
    stretches = MAX_BARS - 2
    largest = []
    for index in range(stretches):
        start = len(middle) * index // stretches
        end = len(middle) * (index + 1) // stretches
        largest.append(max(middle[start:end], key=lambda turn: turn.tokens.total))
    return [first, *largest, last]


def _title(count: int, largest: int, limit: int | None) -> str:
    if count == 0:
        return _("No turns yet")
    if limit is None:
        title = ngettext(
            "{count:,} turn; the largest has {largest:,} tokens",
            "{count:,} turns; the largest has {largest:,} tokens",
            count,
        )
        return title.format(count=count, largest=largest)
    title = ngettext(
        "{count:,} turn; the largest has {largest:,} tokens, {share:.0%} of a {limit:,}-token window",
        "{count:,} turns; the largest has {largest:,} tokens, {share:.0%} of a {limit:,}-token window",
        count,
    )
    return title.format(count=count, largest=largest, share=largest / limit, limit=limit)


def _text_line(turn: InternalTurn, limit: int | None) -> str:
    sizes = [_(_PART_SIZE_LABELS[part]).format(count=count) for part, count in turn.tokens.by_part().items() if count]
    if limit and turn.tokens.total > limit:
        line = _("Turn {number}: {total:,} ({sizes}), over the limit")
    else:
        line = _("Turn {number}: {total:,} ({sizes})")
    return line.format(number=turn.number, total=turn.tokens.total, sizes=join_list(sizes))
