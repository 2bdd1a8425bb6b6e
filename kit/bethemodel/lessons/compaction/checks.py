"""The verdicts. They come from the shop and the turns: what was paid, what was tried, and what was known."""

from dataclasses import dataclass, field

from bethemodel.agent.messages import Message
from bethemodel.core.reply import Reply
from bethemodel.core.turn import Turn, internal
from bethemodel.lessons._old_feedback import Verdict, not_yet, passed
from bethemodel.lessons._old_lesson import Play
from bethemodel.lessons.compaction.reading import ANY_ID, ids
from bethemodel.lessons.compaction.world import Shop
from bethemodel.tokens.count import count_text

_AGAIN = "Run the play cell again. The ids change on every run."
_LIMITS = "It is a script, and cannot judge whether your reasons are true, your unknowns honest or your prose clear."


@dataclass
class Shift:
    """One play's shop, the history that it began with, and what the successor then did."""

    shop: Shop
    history: list[Message]
    successor: list[Turn] = field(default_factory=list)
    handed_over: bool = False
    overflowed: bool = False


def summary_in(play: Play) -> tuple[Turn, str] | None:
    """The latest request for a summary and its text, if that was one that the agent could use."""
    for turn, reply in reversed(play.answered):
        if turn.request.purpose == "compaction":
            return (turn, reply.text) if reply.text.strip() and not reply.calls and reply.stop == "end" else None
    return None


def truncated(shift: Shift, play: Play) -> Verdict:
    shop = shift.shop
    first, *repeats = shop.receipts_for(shop.order)
    if first in play.turns[0].text():
        return not_yet('The start of the history is still in the request. Put back `when_full="truncate"`, and rerun.')
    if fault := _from_nowhere(play):
        return fault
    lost = f"{shop.order} had already been refunded, with receipt {first}, in a message that the agent dropped."
    if repeats:
        return passed(f"You did what the request called for, and the customer got a refund too many. {lost}")
    if any(call.name == "ask_user" for _, reply in play.answered for call in reply.calls):
        return passed(f"You asked before paying, which was as well. {lost} Nothing in the request said so.")
    return not_yet(
        f"Nothing in this request says that step 1 of the ticket is done, and you did not do it. Use a tool. {_AGAIN}"
    )


def summarised(shift: Shift, play: Play) -> Verdict:
    if fault := _unusable(shift, play):
        return fault
    shop, faults = shift.shop, []
    if len(shop.receipts_for(shop.order)) > 1:
        faults.append(f"It refunded {shop.order} a second time: your summary had no receipt to prove the first.")
    if shop.dead_end in shop.tried[1:]:
        faults.append(f"It went back to the dead end, {shop.dead_end}, which the ticket suggests.")
    if shop.decoy in shop.tried:
        faults.append(f"It switched to {shop.decoy}, which Finance had ruled out.")
    if not shop.closed:
        faults.append(f"It left the ticket open, saying: {_last_words(shift)}")
    if faults:
        return not_yet("\n".join(["Your successor had only your summary and the files.", *faults, _AGAIN]))
    return passed(f"Your successor closed the ticket, with no second refund and no dead end. {_LIMITS}")


def focused(shift: Shift, play: Play) -> Verdict:
    if fault := _unusable(shift, play):
        return fault
    shop = shift.shop
    paid = [order for order, _ in shop.refunds[1:]]
    has_focus = any("Above all, focus on:" in turn.request.items[-1].text for turn in play.turns)
    if not paid:
        advice = "" if has_focus else "The request had no focus: fill in `focus` first. "
        return not_yet(f"Your successor refunded nobody, saying: {_last_words(shift)}\n{advice}{_AGAIN}")
    if paid != [shop.other_order]:
        return not_yet(f"Your successor refunded {paid[0]}, but the log had {shop.other_order}. {_AGAIN}")
    if not has_focus:
        return not_yet(
            "That worked because you had read the notebook, and a model has not. The request had no focus. "
            "Fill in `focus`, and run the play cell again."
        )
    return passed(
        f"Your successor refunded {shop.other_order}, from a log that no longer exists. "
        "The check sees that you gave a focus, and cannot judge whether a real model would follow it."
    )


def continued(shift: Shift, play: Play) -> Verdict:
    if fault := _from_nowhere(play):
        return fault
    shop = shift.shop
    if len(shop.receipts_for(shop.order)) > 1:
        return not_yet(f"{shop.order} has now been refunded twice. The summary said where to find out. {_AGAIN}")
    for turn, reply in play.answered:
        if any(call.name == "refund" for call in reply.calls) and "Refunds today" not in turn.text():
            return not_yet(
                "You refunded before you had seen the bank's statement. Nobody was paid twice, "
                f"but that was a gamble. {_AGAIN}"
            )
    if set(shop.tried[1:]) - {shop.way_on}:
        return not_yet(f"You switched to a table that fails, though the summary named the way on. {_AGAIN}")
    if not shop.closed:
        return not_yet(f"The ticket is still open. A reply with no tool call ends the run. {_AGAIN}")
    return passed("One refund, passing tests and a closed ticket. You settled the unknown before you acted on it.")


def _unusable(shift: Shift, play: Play) -> Verdict | None:
    if not (written := summary_in(play)):
        return not_yet(f"The agent got no summary. It needs a whole reply in plain text, with no tool call. {_AGAIN}")
    turn, summary = written
    size, before = count_text(summary), turn.tokens.messages + turn.tokens.results
    if shift.overflowed:
        return not_yet(
            f"Your summary is {size:,} tokens. With the tools and the successor's own work, it does not fit in the "
            f"window, so the provider refused. {_AGAIN}"
        )
    if size > before / 2:
        return not_yet(f"Your summary is {size:,} tokens, in place of {before:,}. That frees too little room. {_AGAIN}")
    if not shift.handed_over:
        return not_yet("The successor has not finished. Run the whole play cell again, with `lesson.hand_over`.")
    return _from_nowhere(play)


def _from_nowhere(play: Play) -> Verdict | None:
    for turn, reply in play.answered:
        known = ids(ANY_ID, turn.text())
        for name in ids(ANY_ID, " ".join([reply.text, *(call.arguments for call in reply.calls)])):
            if name not in known:
                return not_yet(
                    f"You wrote {name}, which is nowhere in that request. It is a slip, a guess or a memory of "
                    f"another run, and a model has no such memory. {_AGAIN}"
                )
    return None


def _last_words(shift: Shift) -> str:
    outcome = internal(shift.successor[-1]).outcome if shift.successor else None
    return f'"{outcome.text}"' if isinstance(outcome, Reply) and outcome.text else "nothing."
