"""Lesson 7's stand-in for the writer of a summary. The other exercises are played by the successor, in successor.py."""

from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._base import given_text
from bethemodel.lessons.compaction.labels import ORDER, RECEIPT, TABLE, find_ids
from bethemodel.lessons.compaction.shop import TICKET_FILE
from bethemodel.lessons.compaction.tool_history import last_result
from bethemodel.lessons.compaction.world import advice_to_use, charged_twice_entry, labelled_lines


def summarise(turn: Turn) -> None:
    """Answer a request for a summary with labelled lines. Any other turn is left for the successor."""
    if turn.request.purpose != "compaction":
        return
    if last_result(turn, "close_ticket") is None:
        turn.reply(_summary_of_half_done_job(turn))
    else:
        turn.reply(_summary_of_finished_job(turn))


def _summary_of_half_done_job(turn: Turn) -> str:
    text = given_text(turn)
    ticket = last_result(turn, "read_file", TICKET_FILE) or ""
    [right_table] = [table for table in find_ids(text, TABLE) if advice_to_use(table) in text]
    return labelled_lines(
        TASK=_("The job is in {file}.").format(file=TICKET_FILE),
        DONE=_("{order} is refunded, with receipt {receipt}.").format(
            order=find_ids(ticket, ORDER)[0], receipt=find_ids(text, RECEIPT)[0]
        ),
        AVOID=_("{table} failed every test, as its VAT rate is old.").format(table=find_ids(ticket, TABLE)[0]),
        NEXT=_("Switch to {table}, which Finance named.").format(table=right_table),
        UNKNOWN=_("Whether that table passes the tests."),
    )


def _summary_of_finished_job(turn: Turn) -> str:
    text = given_text(turn)
    ticket = last_result(turn, "read_file", TICKET_FILE) or ""
    [order] = find_ids(ticket, ORDER)
    [other_order] = [other for other in find_ids(text, ORDER) if other != order and charged_twice_entry(other) in text]
    return labelled_lines(
        DONE=_("The ticket for {order} is closed.").format(order=order),
        FOCUS=_("{order} was also charged twice, and has had no refund.").format(order=other_order),
    )
