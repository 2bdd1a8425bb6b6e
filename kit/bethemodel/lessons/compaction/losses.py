"""What was lost when room was made: the messages that truncation dropped, and the ids that a text still holds."""

from bethemodel.agent import Prompt, Reply, Result
from bethemodel.agent.messages import Message
from bethemodel.core.turn import Turn
from bethemodel.i18n import _, ngettext
from bethemodel.lessons._base import Note
from bethemodel.lessons.compaction.ids import find_ids
from bethemodel.lessons.compaction.shop import Shop


def list_dropped(history: list[Message], turn: Turn) -> Note:
    """List the messages at the start of `history` that were not in the turn's request, each in one line."""
    sent = sum(item.part != "instructions" for item in turn.request.items)
    dropped = history[: len(history) - sent]
    title = ngettext(
        "Before your first turn, the agent dropped {dropped} of {total} message.",
        "Before your first turn, the agent dropped {dropped} of {total} messages.",
        len(history),
    )
    lines = [f"\n{_one_line(message)}" for message in dropped]
    return Note(title.format(dropped=len(dropped), total=len(history)), "".join(lines))


def facts_in(text: str, shop: Shop) -> dict[str, bool]:
    """Return, for each fact that exists only in the conversation, whether its id is in `text`."""
    ids = find_ids(text)
    return {
        _("The refund's receipt"): shop.refunds[0].receipt in ids,
        _("The table to use"): shop.right_table in ids,
        _("The table to leave alone"): shop.future_table in ids,
        _("The other order charged twice"): shop.other_order in ids,
        _("The order that was cancelled"): shop.cancelled_order in ids,
    }


def _one_line(message: Message) -> str:
    """Say who wrote a message, and quote one line. A file says what it is in its first, and a test run in its last."""
    if isinstance(message, Reply) and not message.text:
        return _("The model called `{tool}`.").format(tool=message.calls[0].name)
    lines = message.text.splitlines()
    if isinstance(message, Result):
        line = lines[0] if message.call.name == "read_file" else lines[-1]
        return f"`{message.call.name}`: {line}"
    if isinstance(message, Prompt):
        return _("The user: {words}").format(words=lines[-1])
    return _("The model: {words}").format(words=lines[-1])
