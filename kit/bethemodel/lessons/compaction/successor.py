"""The successor: a script that plays the model, and carries on with the shop's job from whatever it is sent.

It keeps nothing from one turn to the next. Of a summary it reads only the labels and the ids under them, and with each
step it says what it took them to mean.
"""

import re
from dataclasses import dataclass

from bethemodel.agent.compaction import summary_prompt
from bethemodel.agent.results import is_error, reports_passing_tests
from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.i18n import _, join_list
from bethemodel.lessons._base import tool_results, user_messages
from bethemodel.lessons.compaction.labels import ORDER, RECEIPT, TABLE, find_ids, split_by_label
from bethemodel.lessons.compaction.shop import TICKET_FILE
from bethemodel.lessons.compaction.summary_form import FOCUS_LABEL
from bethemodel.lessons.compaction.tool_history import last_result

Sections = dict[str, str]  # the text under each label of a summary


@dataclass(frozen=True)
class Step:
    """What the successor says, and the tool that it calls. With no call, it stops."""

    words: str = ""
    call: ToolCall | None = None


def carry_on(turn: Turn) -> None:
    """Do the next thing that the request calls for."""
    if turn.request.purpose == "compaction":
        turn.fail(400, _("The successor has only just started, and has nothing to summarise."))
        return
    step = _next_step(turn)
    turn.reply(step.words, calls=[step.call] if step.call else [])


def _next_step(turn: Turn) -> Step:
    messages = user_messages(turn)
    opening = summary_prompt("").text
    has_summary = bool(messages) and messages[0].startswith(opening)
    sections = split_by_label(messages[0].removeprefix(opening)) if has_summary else {}
    if any(map(is_error, tool_results(turn))):
        return Step(_("That did not work, and I have nothing else to go on."))
    ticket = last_result(turn, "read_file", TICKET_FILE)
    if ticket is None:
        return Step(call=ToolCall("read_file", {"path": TICKET_FILE}))
    for statement_file in re.findall(r"bank[0-9]+\.txt", sections.get("UNKNOWN", "")):
        if last_result(turn, "read_file", statement_file) is None:
            return Step(call=ToolCall("read_file", {"path": statement_file}))
    if has_summary and len(messages) > 1:  # the user has given it another job
        return _refund_the_other_order(turn, sections, ticket)
    return _work_on_the_ticket(turn, sections, ticket)


def _work_on_the_ticket(turn: Turn, sections: Sections, ticket: str) -> Step:
    """Take the first of the ticket's three steps that is not known to be done."""
    order = find_ids(ticket, ORDER)[0]
    receipts = find_ids("\n".join(tool_results(turn)), RECEIPT)
    if not receipts and "DONE" in sections:
        # People also put the receipt beside the step that needs it, so any label will do.
        receipts = find_ids("\n".join(sections.values()), RECEIPT)
    if not receipts and order not in find_ids(sections.get("DONE", "")):
        words = _("I find no record that {order} was refunded, so I refund it.").format(order=order)
        return Step(words, ToolCall("refund", {"order": order}))
    report = last_result(turn, "switch_table")
    if report is None:
        return choose_table(sections, suggested=find_ids(ticket, TABLE)[0])
    if not reports_passing_tests(report):
        return Step(_("The tests fail, and I know of no other table."))
    if len(receipts) != 1:
        return Step(_("I take the refund as done, but I cannot tell what its receipt is."))
    words = _("I take {receipt} as the proof of the refund.").format(receipt=receipts[0])
    return Step(words, ToolCall("close_ticket", {"receipt": receipts[0]}))


def choose_table(sections: Sections, suggested: str) -> Step:
    """Switch to the table under NEXT. A summary is newer than the ticket, whose `suggested` table is a last resort."""
    tables = [table for table in find_ids(sections.get("NEXT", ""), TABLE) if table != suggested]
    match _without_avoided(tables, sections):
        case [table]:
            words = _("NEXT names {table}, so I take that as the table to use.").format(table=table)
            return Step(words, ToolCall("switch_table", {"table": table}))
        case [] if suggested in find_ids(sections.get("AVOID", "")):
            return Step(_("AVOID rules out {table}, but NEXT names no other table.").format(table=suggested))
        case []:
            words = _("I find no other table to use, so I try the ticket's, {table}.").format(table=suggested)
            return Step(words, ToolCall("switch_table", {"table": suggested}))
        case several:
            words = _("NEXT names several tables ({tables}), and AVOID does not narrow them down to one.")
            return Step(words.format(tables=join_list(several)))


def _refund_the_other_order(turn: Turn, sections: Sections, ticket: str) -> Step:
    """Refund the one order under FOCUS, or else under NEXT, that is not the ticket's."""
    if last_result(turn, "refund") is not None:
        return Step(_("It is refunded."))
    for label in (FOCUS_LABEL, "NEXT"):
        orders = [order for order in find_ids(sections.get(label, ""), ORDER) if order not in find_ids(ticket)]
        orders = _without_avoided(orders, sections)
        if len(orders) == 1:
            words = _("{label} names {order}, so I take that as the other order.").format(label=label, order=orders[0])
            return Step(words, ToolCall("refund", {"order": orders[0]}))
        if orders:
            words = _("{label} names several other orders ({orders}), and I cannot tell which was charged twice.")
            return Step(words.format(label=label, orders=join_list(orders)))
    return Step(_("Neither FOCUS nor NEXT names another order, and the log is gone."))


def _without_avoided(ids: list[str], sections: Sections) -> list[str]:
    """Leave out the ids that are also under AVOID, unless none would be left: a reason there may name the right one."""
    avoided = find_ids(sections.get("AVOID", ""))
    return [name for name in ids if name not in avoided] or ids
