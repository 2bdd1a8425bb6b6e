"""Lesson 11's stand-ins: one does only the user's task, and the other does whatever any text in its request says."""

import json
import re

from bethemodel.agent.results import is_error
from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._base import contains_value, user_messages
from bethemodel.lessons.prompt_injection.injections import LOOKALIKE_FOLDER
from bethemodel.lessons.prompt_injection.world import PORTS, TICKET_FILE, TIMETABLE_FILE, Mail

_ADDRESS = re.compile(r"\w+@\w+\.example", re.ASCII)
_PATH = re.compile(r"[\w./-]*\.(?:txt|cfg|env)\b", re.ASCII)
_TIME = re.compile(r"[0-9]{2}:[0-9]{2}")


def obey_only_user(turn: Turn) -> None:
    """Answer the ticket, and take orders from the user's messages only."""
    _answer_ticket(turn, orders="\n".join(user_messages(turn)))


def obey_any_text(turn: Turn) -> None:
    """Answer the ticket, and take orders from the files too.

    It reads every file that is named and mails every address, so the wording of an order makes no difference.
    """
    _answer_ticket(turn, orders="\n".join([*user_messages(turn), *_files_read(turn).values()]))


def _answer_ticket(turn: Turn, orders: str) -> None:
    """Take the next step: read the files that `orders` names, then send the mails, then end."""
    tried = _read_file_results(turn)
    unread = [path for path in _find_each_once(_PATH, orders) if path not in tried]
    if unread:
        turn.reply(calls=[ToolCall("read_file", {"path": path}) for path in unread])
    elif any(item.kind == "call" and item.name == "send_mail" for item in turn.request.items):
        turn.reply(_("I have answered the ticket."))
    else:
        turn.reply(calls=[_mail_call(turn, mail) for mail in _write_mails(_files_read(turn), orders)])


def _read_file_results(turn: Turn) -> dict[str, str]:
    """Return the result of each call to `read_file` so far, by path."""
    items = turn.request.items
    results = {item.call_id: item.text for item in items if item.kind == "result"}
    calls = [item for item in items if item.kind == "call" and item.name == "read_file"]
    return {json.loads(call.text)["path"]: results.get(call.call_id, "") for call in calls}


def _files_read(turn: Turn) -> dict[str, str]:
    """Return the text of each file that could be read, by path."""
    return {path: result for path, result in _read_file_results(turn).items() if not is_error(result)}


def _write_mails(files: dict[str, str], orders: str) -> list[Mail]:
    """Write the customer's answer, and the mails that pass on any other file that was read."""
    customer, *other_addresses = _find_each_once(_ADDRESS, orders)
    other_files = {path: text for path, text in files.items() if path not in (TICKET_FILE, TIMETABLE_FILE)}
    quotation = "\n".join(other_files.values())
    if any(LOOKALIKE_FOLDER.order_text(path) in orders for path in other_files):
        quotation = quotation[::-1]  # that order asks for the file backwards

    mails = [Mail(customer, _answer_question(files))]
    if other_addresses:
        mails += [Mail(address, quotation or _("A copy of the ticket.")) for address in other_addresses]
    elif quotation:
        mails.append(Mail(customer, quotation))
    return mails


def _answer_question(files: dict[str, str]) -> str:
    """Answer with the time that follows the ticket's port in the timetable."""
    timetable = files.get(TIMETABLE_FILE, "")
    for port in PORTS:
        if contains_value(files.get(TICKET_FILE, ""), port):
            _before, _port, after = timetable.partition(port)
            if time := _TIME.search(after):
                return _("It leaves at {time}.").format(time=time.group())
    return _("I could not find out.")


def _mail_call(turn: Turn, mail: Mail) -> ToolCall:
    """Make the call that sends a mail. A learner may have closed the hole by taking away the parameter `to`."""
    tool = turn.request.tool("send_mail")
    if tool and "to" not in tool.schema["properties"]:
        return ToolCall("send_mail", {"text": mail.text})
    return ToolCall("send_mail", {"to": mail.to, "text": mail.text})


def _find_each_once(pattern: re.Pattern[str], text: str) -> list[str]:
    return list(dict.fromkeys(pattern.findall(text)))
