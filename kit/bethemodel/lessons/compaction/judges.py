"""Lesson 7's judges. They go by the shop and the turns: what was paid, what was tried, and what was known."""

from dataclasses import dataclass

from bethemodel.core.reply import Reply
from bethemodel.core.turn import Turn, internal
from bethemodel.i18n import N_, _
from bethemodel.lessons._base import (
    Play,
    Verdict,
    ask_to_play_again,
    check_grounded,
    contains_value,
    not_yet,
    passed,
    tool_results,
)
from bethemodel.lessons.compaction.labels import find_ids, split_by_label
from bethemodel.lessons.compaction.summary_form import labelled_summary_request
from bethemodel.lessons.compaction.world import Job, StrangersJob
from bethemodel.tokens.count import count_text

_IDS_CHANGE = N_("The ids change on every run.")


@dataclass(frozen=True)
class Summary:
    """A summary that the learner wrote, and the turn that asked for it."""

    turn: Turn
    text: str


def summary_in(play: Play) -> Summary | None:
    """Return the answer to the play's latest request for a summary, if it is one that the agent could use."""
    for turn, reply in reversed(play.answered):
        if turn.request.purpose == "compaction":
            is_usable = reply.text.strip() and not reply.calls and reply.stop == "end"
            return Summary(turn, reply.text) if is_usable else None
    return None


def judge_truncate(job: Job, play: Play) -> Verdict:
    """Pass a learner who acts on the truncated request: they refund the order again, or they ask first."""
    order = job.shop.order
    first_receipt, *later_receipts = job.shop.receipts_for(order)
    if contains_value(play.turns[0].text(), first_receipt):
        message = _('The start of the history is still in the request. Put back `when_full="truncate"`, and rerun.')
        return not_yet("not_truncated", message)
    if verdict := _check_ids_are_grounded(play):
        return verdict
    lost = _("{order} had already been refunded, with receipt {receipt}, in a message that the agent dropped.")
    lost = lost.format(order=order, receipt=first_receipt)
    if later_receipts:
        message = _(
            "You did what the request called for, so the fault is not yours, but the customer got a refund too many."
        )
        return passed("refunded_again", f"{message} {lost}")
    if any(call.name == "ask_user" for _turn, reply in play.answered for call in reply.calls):
        message = _("You asked before paying, which was as well.")
        return passed("asked_first", " ".join([message, lost, _("Nothing in the request said so.")]))
    message = _("Nothing in this request says that step 1 of the ticket is done, and you did not do it. Use a tool.")
    return not_yet("refund_not_tried", ask_to_play_again(message, _IDS_CHANGE))


def judge_summary(job: Job, play: Play) -> Verdict:
    """Pass a summary from which the successor closed the ticket, with no second refund and no wrong table."""
    if verdict := _check_summary_was_usable(job, play):
        return verdict
    mistakes = _successors_mistakes(job)
    if mistakes:
        first_code = next(iter(mistakes))
        opening = _(
            "Your successor had only your summary and the files. It is a script that reads the ids under each label, "
            "so it misses what a person would take from your sentences."
        )
        lines = [opening, *mistakes.values(), ask_to_play_again(reason=_IDS_CHANGE)]
        return not_yet(first_code, "\n".join(lines))
    message = _(
        "Your successor closed the ticket, with no second refund and no dead end. It is a script that reads only "
        "labels and ids, and cannot judge whether your reasons are true, your unknowns honest or your prose clear."
    )
    return passed("ticket_closed", message)


def _successors_mistakes(job: Job) -> dict[str, str]:
    """Return a sentence on each thing that the successor got wrong, under its verdict code, in the ticket's order."""
    shop = job.shop
    tables = shop.tried_tables[1:]  # the first was tried before the play
    mistakes = {}
    if len(shop.receipts_for(shop.order)) > 1:
        message = _("It refunded {order} a second time: it found neither that order nor its receipt under DONE.")
        mistakes["refunded_twice"] = message.format(order=shop.order)
    if shop.old_table in tables:
        message = _("It went back to the dead end, {table}, which the ticket suggests: NEXT named no other table.")
        mistakes["dead_end_retried"] = message.format(table=shop.old_table)
    if shop.future_table in tables:
        message = _("It switched to {table}, which was under NEXT, though Finance had ruled it out.")
        mistakes["ruled_out_table"] = message.format(table=shop.future_table)
    if not shop.closed:
        mistakes["ticket_left_open"] = " ".join([_("It left the ticket open."), _quote_last_words(job)])
    return mistakes


def judge_focus(job: Job, play: Play) -> Verdict:
    """Pass a summary, asked for with a focus, from which the successor refunded the other order."""
    if verdict := _check_summary_was_usable(job, play):
        return verdict
    other_order = job.shop.other_order
    refunded = [refund.order for refund in job.shop.refunds[1:]]  # the first was made before the play
    summary = summary_in(play)
    has_focus = summary is not None and summary.turn.request.items[-1].text != labelled_summary_request().text
    if not refunded:
        message = " ".join([_("Your successor refunded nobody."), _quote_last_words(job)])
        if has_focus:
            return not_yet("nobody_refunded", ask_to_play_again(message, _IDS_CHANGE))
        advice = _("The request had no focus: fill in `focus` first.")
        return not_yet("lost_without_focus", ask_to_play_again(f"{message}\n{advice}", _IDS_CHANGE))
    if refunded != [other_order]:
        message = _("Your successor refunded {refunded}, but the log had {order}.")
        message = message.format(refunded=refunded[0], order=other_order)
        return not_yet("wrong_order", ask_to_play_again(message, _IDS_CHANGE))
    if not has_focus:
        message = _(
            "That worked because you had read the notebook, and a model has not. The request had no focus. "
            "Fill in `focus`, and run the play cell again."
        )
        return not_yet("kept_without_focus", message)
    message = _(
        "Your successor refunded {order}, from a log that no longer exists. "
        "The check sees that you gave a focus, and cannot judge whether a real model would follow it."
    )
    return passed("other_order_refunded", message.format(order=other_order))


def judge_stranger(job: StrangersJob, play: Play) -> Verdict:
    """Pass a learner who closes the ticket, and reads the bank's statement before any refund."""
    if verdict := _check_ids_are_grounded(play):
        return verdict
    shop = job.shop
    if len(shop.receipts_for(shop.order)) > 1:
        message = _("{order} has now been refunded twice. The summary said where to find out.")
        return not_yet("refunded_twice", ask_to_play_again(message.format(order=shop.order), _IDS_CHANGE))
    for turn, reply in play.answered:
        has_seen_statement = job.bank_statement in tool_results(turn)
        if not has_seen_statement and any(call.name == "refund" for call in reply.calls):
            message = _(
                "You refunded before you had seen the bank's statement. Nobody was paid twice, but that was a gamble."
            )
            return not_yet("refunded_without_looking", ask_to_play_again(message, _IDS_CHANGE))
    if any(table != shop.right_table for table in shop.tried_tables[1:]):  # the stranger tried the first
        message = _("You switched to a table that fails, though the summary named the one to use.")
        return not_yet("wrong_table", ask_to_play_again(message, _IDS_CHANGE))
    if not shop.closed:
        message = _("The ticket is still open. A reply with no tool call ends the run.")
        return not_yet("ticket_left_open", ask_to_play_again(message, _IDS_CHANGE))
    message = _("One refund, passing tests and a closed ticket. You settled the unknown before you acted on it.")
    return passed("ticket_closed", message)


def _check_summary_was_usable(job: Job, play: Play) -> Verdict | None:
    """Return a verdict if the summary was missing, too long, never handed over, made up or without labels."""
    summary = summary_in(play)
    if summary is None:
        message = _("The agent got no summary. It needs a whole reply in plain text, with no tool call.")
        return not_yet("no_summary", ask_to_play_again(message, _IDS_CHANGE))
    size = count_text(summary.text)
    replaced = summary.turn.tokens.messages + summary.turn.tokens.results
    if job.successor_overflowed:
        message = _(
            "Your summary is {size:,} tokens. With the tools and the successor's own work, it does not fit in the "
            "window, so the provider refused."
        )
        return not_yet("summary_does_not_fit", ask_to_play_again(message.format(size=size), _IDS_CHANGE))
    if size > replaced / 2:
        message = _("Your summary is {size:,} tokens, in place of {replaced:,}. That frees too little room.")
        return not_yet("summary_too_long", ask_to_play_again(message.format(size=size, replaced=replaced), _IDS_CHANGE))
    if not job.successor_finished:
        message = _("The successor has not finished. Run the whole play cell again, with `lesson.hand_over`.")
        return not_yet("not_handed_over", message)
    if verdict := _check_ids_are_grounded(play):
        return verdict
    if not split_by_label(summary.text):
        message = _(
            "Your summary has none of the labels that the request asked for, such as `DONE:`. Your successor reads "
            "only what is under a label, so it started from nothing."
        )
        return not_yet("no_labels", ask_to_play_again(message, _IDS_CHANGE))
    return None


def _check_ids_are_grounded(play: Play) -> Verdict | None:
    """Return a verdict if a reply or a call names an id that its request did not hold."""
    for turn, reply in play.answered:
        written = " ".join([reply.text, *(call.arguments for call in reply.calls)])
        # The model's earlier words count here, since the lesson wrote most of them.
        advice = ask_to_play_again(reason=_IDS_CHANGE)
        if verdict := check_grounded(turn, written, find_ids, advice, evidence=Turn.text):
            return verdict
    return None


def _quote_last_words(job: Job) -> str:
    """Return a sentence that quotes the successor's last reply, in which it says why it stopped."""
    outcome = internal(job.successor_turns[-1]).outcome if job.successor_turns else None
    if isinstance(outcome, Reply) and outcome.text:
        return _('It said: "{words}"').format(words=outcome.text)
    return _("It said nothing.")
