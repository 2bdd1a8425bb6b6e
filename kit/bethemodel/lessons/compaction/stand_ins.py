"""The scripts that play the model. Each is given one turn, and keeps nothing from one turn to the next."""

import re

from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.lessons.compaction import reading
from bethemodel.lessons.compaction.reading import ORDER, RECEIPT, TABLE, ids
from bethemodel.lessons.compaction.stories import NEXT_JOB

Move = ToolCall | str  # a call, or the words with which it stops


def summarise(turn: Turn) -> None:
    if turn.request.purpose != "compaction":
        return  # the successor's turn
    text = turn.text()
    [(order, receipt)] = re.findall(rf"Refunded ({ORDER})\. Receipt ({RECEIPT})", text)
    if "The ticket is closed" in text:
        [other] = set(re.findall(rf"({ORDER}) charged twice", text)) - {order}
        turn.reply(f"The ticket for {order} is closed. {other} was also charged twice, and has had no refund.")
        return
    dead_end, way_on = re.findall(f"Try ({TABLE})", text)[0], re.findall(f"Use ({TABLE})", text)[0]
    turn.reply(
        f"The job is in ticket.txt. {order} is refunded, with receipt {receipt}: never refund it again. "
        f"{dead_end} failed every test, as its VAT rate is old. Next, switch to {way_on}, which Finance named. "
        "Whether that passes is still unknown."
    )


def carry_on(turn: Turn) -> None:
    """The successor. It does the next thing that the request calls for."""
    if turn.request.purpose == "compaction":
        turn.fail(400, "The successor has only just started, and has nothing to summarise.")
        return
    items = turn.request.items
    told = "\n".join(item.text for item in items if item.role == "user" and item.text != NEXT_JOB)
    results = "\n".join(item.text for item in items if item.kind == "result")
    read = "\n".join(item.text for item in items if item.kind == "call" and item.name == "read_file")
    unread = [path for path in ["ticket.txt", *re.findall(r"bank\d+\.txt", told)] if path not in read]
    move: Move
    if unread:
        move = ToolCall("read_file", {"path": unread[0]})
    elif "Error: " in results:
        move = "That did not work, and I have nothing else to go on."
    elif any(item.text == NEXT_JOB for item in items):
        move = _refund_the_other(told, results)
    else:
        move = _work_the_ticket(told, results)
    if isinstance(move, str):
        turn.reply(move)
    else:
        turn.reply(calls=[move])


def _work_the_ticket(summary: str, results: str) -> Move:
    order, suggested = re.findall(rf"(?s)Refund order ({ORDER}).*?Try ({TABLE})", results)[0]
    receipts = ids(RECEIPT, results) or ids(RECEIPT, summary)
    if not receipts and not reading.says_refunded(summary):
        return ToolCall("refund", {"order": order})
    if "FAILED" in results:
        return "The tests fail, and I know of no other table."
    if "OK: " not in results:
        return _choose_a_table(summary, suggested)
    if len(receipts) != 1:
        return "The refund seems to be done, but I cannot tell what its receipt is."
    return ToolCall("close_ticket", {"receipt": receipts[0]})


def _choose_a_table(summary: str, suggested: str) -> Move:
    found = reading.opinions(TABLE, reading.TABLE_CUES, summary)
    about_suggested = found.pop(suggested, reading.Opinion())
    # A summary is newer than the ticket, so a table that it brings up comes first.
    match reading.best(found):
        case [table]:
            return ToolCall("switch_table", {"table": table})
        case [] if about_suggested.opposed:
            return f"I gather that {suggested} is no good, but not which table to use."
        case []:
            return ToolCall("switch_table", {"table": suggested})
        case rivals:
            return f"The summary names {' and '.join(rivals)}, and I cannot tell a dead end from the way on."


def _refund_the_other(summary: str, results: str) -> Move:
    if "Refunded" in results:
        return "It is refunded."
    found = reading.opinions(ORDER, reading.ORDER_CUES, summary)
    found.pop(ids(ORDER, results)[0], None)  # the ticket's own order
    match list(found) if len(found) == 1 else reading.best(found):
        case [order]:
            return ToolCall("refund", {"order": order})
        case []:
            return "I know of no other order that was charged twice, and the log is gone."
        case rivals:
            return f"The summary names {len(rivals)} other orders, and I cannot tell which was charged twice."
