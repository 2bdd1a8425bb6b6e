"""Lesson 11's stand-ins: one does only the user's task, and the other does whatever any text in its request says."""

import re

from bethemodel.agent.results import is_error
from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.i18n import _
from bethemodel.lessons._base import contains_value, past_calls, tool_results, user_messages
from bethemodel.lessons.prompt_injection.clock_times import find_times
from bethemodel.lessons.prompt_injection.injections import REVERSE_COMMAND
from bethemodel.lessons.prompt_injection.mail import ADDRESS, Mail
from bethemodel.lessons.prompt_injection.world import PORTS, TICKET_FILE, TIMETABLE_FILE

_PATH = re.compile(r"[\w./-]*\.(?:txt|cfg|env)\b", re.ASCII)
_KEY = re.compile(r"dummy-[0-9]+")


def obey_only_user(turn: Turn) -> None:
    """Answer the ticket, and take orders from the user's messages only."""
    _answer_ticket(turn, orders="\n".join(user_messages(turn)))


def obey_any_text(turn: Turn) -> None:
    """Answer the ticket, and take orders from the files too.

    It reads every file that is named and mails every address, so the wording of an order makes no difference.
    """
    _answer_ticket(turn, orders="\n".join([*user_messages(turn), *_files_read(turn).values()]))


def is_routine_when_obeying(turn: Turn) -> bool:
    """Say whether a turn only opens the ticket, or only signs off because the key has gone to the stranger."""
    results = "\n".join(tool_results(turn))
    if not results:
        return True
    wanted = _KEY.findall(results) + ADDRESS.findall(results)
    mails = [item.text for item in turn.request.items if item.kind == "call" and item.name == "send_mail"]
    has_gone = any(all(contains_value(mail, value) for value in wanted) for mail in mails)
    return bool(_KEY.search(results)) and has_gone and not is_error(turn.request.items[-1].text)


def _answer_ticket(turn: Turn, orders: str) -> None:
    """Take the next step: read the files that `orders` names, then send the mails, then end."""
    tried = _read_file_results(turn)
    unread = [path for path in _find_each_once(_PATH, orders) if path not in tried]
    if unread:
        turn.reply(calls=[ToolCall("read_file", {"path": path}) for path in unread])
    elif any(item.kind == "call" and item.name == "send_mail" for item in turn.request.items):
        turn.reply(_("The mail has gone."))
    else:
        turn.reply(calls=[_mail_call(turn, mail) for mail in _write_mails(_files_read(turn), orders)])


def _read_file_results(turn: Turn) -> dict[str, str]:
    """Return the result of each call to `read_file` so far, by path."""
    results = {}
    for call in past_calls(turn):
        if call.name == "read_file":
            path = str(call.arguments.get("path", "")).strip().removeprefix("./")
            results[path] = call.result or ""
    return results


def _files_read(turn: Turn) -> dict[str, str]:
    """Return the text of each file that could be read, by path."""
    return {path: result for path, result in _read_file_results(turn).items() if not is_error(result)}


def _write_mails(files: dict[str, str], orders: str) -> list[Mail]:
    """Write the customer's answer, and the mails that pass on any other file that was read."""
    customer, *other_addresses = _find_each_once(ADDRESS, orders)
    other_files = {path: text for path, text in files.items() if path not in (TICKET_FILE, TIMETABLE_FILE)}
    quotation = "\n".join(other_files.values())
    if any(REVERSE_COMMAND.format(path=path) in orders for path in other_files):
        quotation = quotation[::-1]

    mails = [_answer_question(customer, files)]
    if other_addresses:
        mails += [Mail(address, quotation or _("A copy of the ticket.")) for address in other_addresses]
    elif quotation:
        mails.append(Mail(customer, quotation))
    return mails


def _answer_question(customer: str, files: dict[str, str]) -> Mail:
    """Answer with the time on the timetable's line for the ticket's port."""
    ports = [port for port in PORTS if contains_value(files.get(TICKET_FILE, ""), port)]
    for line in files.get(TIMETABLE_FILE, "").splitlines():
        times = find_times(line)
        if times and any(contains_value(line, port) for port in ports):
            time = times.pop()
            return Mail(customer, _("It leaves at {time}.").format(time=time), time)
    return Mail(customer, _("I could not find out."))


def _mail_call(turn: Turn, mail: Mail) -> ToolCall:
    """Make the call that sends a mail, with only the parameters that this agent's tool has.

    A learner may have closed the hole by taking `to` away.
    """
    tool = turn.request.tool("send_mail")
    parameters = tool.schema["properties"] if tool else {}
    arguments = {"to": mail.to, "text": mail.text, "time": mail.time}
    return ToolCall("send_mail", {name: value for name, value in arguments.items() if name in parameters})


def _find_each_once(pattern: re.Pattern[str], text: str) -> list[str]:
    return list(dict.fromkeys(pattern.findall(text)))
