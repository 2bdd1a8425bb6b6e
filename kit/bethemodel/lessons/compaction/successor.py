"""The successor: a script that plays the model, and carries on with the shop's job from whatever it is sent.

It keeps nothing from one turn to the next. Of a summary it reads only the ids in each field, and with each step it says
what it took them to mean.
"""

from dataclasses import dataclass

from bethemodel.agent.compaction import summary_prompt
from bethemodel.agent.results import is_error, reports_passing_tests
from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.i18n import _, join_list
from bethemodel.lessons._base import tool_results, user_messages
from bethemodel.lessons.compaction.ids import CUSTOMER, ORDER, RECEIPT, TABLE, find_ids
from bethemodel.lessons.compaction.shop import TICKET_FILE
from bethemodel.lessons.compaction.summary_form import Form, read_form
from bethemodel.lessons.compaction.tool_history import last_result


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
    form = read_form(messages[0].removeprefix(opening)) if has_summary else Form()
    if any(map(is_error, tool_results(turn))):
        return Step(_("That did not work, and I have nothing else to go on."))
    ticket = last_result(turn, "read_file", TICKET_FILE)
    if ticket is None:
        return Step(call=ToolCall("read_file", {"path": TICKET_FILE}))
    if has_summary and len(messages) > 1:  # the user has given it another job
        return _refund_another_order(turn, form, ticket, job=messages[-1])
    return _work_on_the_ticket(turn, form, ticket)


def _work_on_the_ticket(turn: Turn, form: Form, ticket: str) -> Step:
    """Take the first of the ticket's three steps that is not known to be done."""
    order = find_ids(ticket, ORDER)[0]
    receipts = find_ids("\n".join([form.done, form.notes, *tool_results(turn)]), RECEIPT)
    if not receipts and order not in find_ids(form.done):
        words = _("I find no record that {order} was refunded, so I refund it.").format(order=order)
        return Step(words, ToolCall("refund", {"order": order}))
    if not reports_passing_tests(last_result(turn, "switch_table") or ""):
        return _try_a_table(turn, form, suggested=find_ids(ticket, TABLE)[0])
    if not receipts:
        words = _("I take {order} as refunded, but I have no receipt to close the ticket with.")
        return Step(words.format(order=order))
    if len(receipts) > 1:
        return Step(_("I cannot tell which is the refund's receipt: {receipts}.").format(receipts=join_list(receipts)))
    words = _("I take {receipt} as the proof of the refund.").format(receipt=receipts[0])
    return Step(words, ToolCall("close_ticket", {"receipt": receipts[0]}))


def _try_a_table(turn: Turn, form: Form, suggested: str) -> Step:
    """Try the table that the ticket suggests, unless the summary has news of it, and then the summary's own."""
    is_known = suggested in find_ids("\n".join([form.done, form.avoid, form.notes]))
    if not is_known and last_result(turn, "switch_table", suggested) is None:
        words = _("The ticket says to try {table}, and I find no record that it was tried.").format(table=suggested)
        return Step(words, ToolCall("switch_table", {"table": suggested}))
    match _next_tables(form, suggested):
        case [table] if last_result(turn, "switch_table", table) is None:
            words = _("`next_table` names {table}, so I take that as the table to use.").format(table=table)
            return Step(words, ToolCall("switch_table", {"table": table}))
        case [] | [_]:
            return Step(_("The tests do not pass, and `next_table` gives me no table that I have not tried."))
        case several:
            words = _("`next_table` has several tables ({ids}), and `avoid` does not narrow them down to one.")
            return Step(words.format(ids=join_list(several)))


def _next_tables(form: Form, suggested: str) -> list[str]:
    """Return the tables in `next_table`, less any that `avoid` rules out, as in "T575, not T712".

    If no table would be left, all are returned: a reason in `avoid` may well name the right table. The ticket's own
    table is known to have been tried, so beside one other, as in "from T339 to T349", it does not count.
    """
    tables = find_ids(form.next_table, TABLE)
    others = [name for name in find_ids(form.next_table) if name != suggested]
    if len(others) == 1 and others[0] in tables:
        return others
    avoided = find_ids(form.avoid, TABLE)
    return [table for table in tables if table not in avoided] or tables


def _refund_another_order(turn: Turn, form: Form, ticket: str, job: str) -> Step:
    """Refund the one order in `notes` that is not the ticket's. If the job names a customer, only their line counts."""
    if last_result(turn, "refund") is not None:
        return Step(_("It is refunded."))
    customers = set(find_ids(job, CUSTOMER))
    lines = [line for line in form.notes.splitlines() if customers.issubset(find_ids(line))]
    match [order for order in find_ids("\n".join(lines), ORDER) if order not in find_ids(ticket)]:
        case [order]:
            words = _("`notes` names {order}, so I take that as the order to refund.").format(order=order)
            return Step(words, ToolCall("refund", {"order": order}))
        case []:
            return Step(_("`notes` does not say which order that is, and the log is gone."))
        case several:
            words = _("`notes` names several orders ({orders}), and I cannot tell which to refund.")
            return Step(words.format(orders=join_list(several)))
