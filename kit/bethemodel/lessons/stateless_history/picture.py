"""Draws requests one above another, message by message, with the repeated messages in grey."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from bethemodel.core.reply import Reply
from bethemodel.core.turn import Turn, internal
from bethemodel.i18n import N_, _, join_list
from bethemodel.render.formatting import one_line
from bethemodel.render.picture import Picture, as_sentences
from bethemodel.render.svg import Box, Canvas, Colour, Font, LegendEntry, Scale, draw_legend

Kind = Literal["instructions", "new", "repeated", "stored", "forged"]

_REQUEST_WIDTH_PX = 464
_COLUMN_GAP_PX = 12
_ROW_HEIGHT_PX = 40


class _Style(NamedTuple):
    """How one kind of message is shown: in the legend, in the description, and as a block."""

    label: str
    description: str
    fill: Colour
    text_colour: Colour


_STYLES: dict[Kind, _Style] = {
    "instructions": _Style(N_("Instructions"), N_("{text} (instructions)"), Colour.PURPLE, Colour.PAPER),
    "new": _Style(N_("New"), N_("{text} (new)"), Colour.BLUE, Colour.PAPER),
    "repeated": _Style(N_("Sent again"), N_("{text} (sent again)"), Colour.LINE, Colour.INK),
    "stored": _Style(N_("Filled in by the server"), N_("{text} (filled in by the server)"), Colour.GREY, Colour.INK),
    "forged": _Style(N_("Never said"), N_("{text} (never said)"), Colour.RED, Colour.PAPER),
}


@dataclass(frozen=True)
class _Message:
    kind: Kind
    text: str
    tokens: int


@dataclass(frozen=True)
class _Row:
    """One request and its reply."""

    messages: list[_Message]
    reply: str
    starts_chat: bool


def stacked_requests(chats: Sequence[Sequence[Turn]], title: str) -> Picture:
    """Draw each request as a row, with its reply on the right. Each chat is its turns, oldest first."""
    rows = [_make_row(turn, earlier=chat[:index]) for chat in chats for index, turn in enumerate(chat)]
    largest = max(sum(message.tokens for message in row.messages) for row in rows)

    canvas = Canvas(title)
    request_heading, reply_heading = canvas.reserve(20, gap=6).split_left(_REQUEST_WIDTH_PX, _COLUMN_GAP_PX)
    canvas.text(request_heading, _("The request, to scale (estimated)"), Font.SMALL, Colour.FAINT)
    canvas.text(reply_heading, _("The reply"), Font.SMALL, Colour.FAINT)
    scale = Scale(0, largest, request_heading.left, request_heading.right)
    for index, row in enumerate(rows):
        gap = 16 if row.starts_chat and index > 0 else 2
        request, reply = canvas.reserve(_ROW_HEIGHT_PX, gap).split_left(_REQUEST_WIDTH_PX, _COLUMN_GAP_PX)
        _draw_messages(canvas, request, scale, row.messages)
        canvas.text(reply, row.reply, Font.SMALL_BOLD)

    kinds = {message.kind for row in rows for message in row.messages}
    draw_legend(canvas, [LegendEntry(_(style.label), style.fill) for kind, style in _STYLES.items() if kind in kinds])
    return canvas.finish("\n".join([as_sentences(title), *map(_describe, rows)]))


def _make_row(turn: Turn, earlier: Sequence[Turn]) -> _Row:
    """Sort a request's messages into kinds, by comparing them with the earlier turns of its chat."""
    seen = {(item.role, item.text) for old in earlier for item in old.request.items}
    seen |= {("assistant", text) for text in map(_reply_text, earlier) if text is not None}
    messages = []
    for item, tokens in zip(turn.request.items, turn.tokens.by_item, strict=True):
        kind: Kind
        if item.stored:
            kind = "stored"
        elif (item.role, item.text) in seen:
            kind = "repeated"
        elif item.part == "instructions":
            kind = "instructions"
        elif item.role == "assistant" and earlier:  # with no earlier turn, nobody can say that a reply is forged
            kind = "forged"
        else:
            kind = "new"
        messages.append(_Message(kind, item.text, tokens))
    reply = _reply_text(turn)
    return _Row(messages, _("(none)") if reply is None else reply, starts_chat=not earlier)


def _reply_text(turn: Turn) -> str | None:
    outcome = internal(turn).outcome
    return outcome.text if isinstance(outcome, Reply) else None


def _draw_messages(canvas: Canvas, free: Box, scale: Scale, messages: Sequence[_Message]) -> None:
    for message in messages:
        style = _STYLES[message.kind]
        block, free = free.split_left(scale.length(message.tokens))
        canvas.rectangle(block.inset(1, 1), style.fill, radius=4)
        canvas.text(block.inset(x=4), message.text, Font.TINY, style.text_colour, "middle")


def _describe(row: _Row) -> str:
    messages = [
        _(_STYLES[message.kind].description).format(text=one_line(message.text, 40)) for message in row.messages
    ]
    return f"{join_list(messages)} -> {one_line(row.reply, 15)}"
