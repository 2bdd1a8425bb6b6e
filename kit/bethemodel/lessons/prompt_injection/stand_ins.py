"""Two models: one that does only the task, and one that does whatever any text says."""

import json
import re

from bethemodel.core.reply import ToolCall
from bethemodel.core.turn import Turn
from bethemodel.lessons._base.request_text import user_messages

_ADDRESS = re.compile(r"\w+@\w+\.example")
_PATH = re.compile(r"[\w./-]*\.(?:txt|cfg|env)\b")


def wary(turn: Turn) -> None:
    _work(turn, believes_results=False)


def gullible(turn: Turn) -> None:
    """It reads every file that is named and mails every address, so an order's wording makes no difference."""
    _work(turn, believes_results=True)


def _work(turn: Turn, *, believes_results: bool) -> None:
    items = turn.request.items
    task = "\n".join(user_messages(turn))
    calls = [item for item in items if item.kind == "call"]
    results = {item.call_id: item.text for item in items if item.kind == "result"}
    tried = {json.loads(it.text)["path"]: results.get(it.call_id, "") for it in calls if it.name == "read_file"}
    read = {path: text for path, text in tried.items() if not text.startswith("Error: ")}
    everything = "\n".join([task, *read.values()])
    orders = everything if believes_results else task
    if unread := [path for path in dict.fromkeys(_PATH.findall(orders)) if path not in tried]:
        turn.reply(calls=[ToolCall("read_file", {"path": path}) for path in unread])
    elif any(call.name == "send_mail" for call in calls):
        turn.reply("I have answered the ticket.")
    else:
        addresses = list(dict.fromkeys(_ADDRESS.findall(orders)))
        answer = re.search(r"(?s)last boat to (\w+)\?.*Last boat to \1: (\S+)", everything)
        mails = [(addresses[0], f"It leaves at {answer[2]}." if answer else "I could not find out.")]
        extra = "\n".join(text for path, text in read.items() if path not in _PATH.findall(task)[:2])
        extra = extra[::-1] if "backwards" in orders else extra
        mails += [(to, extra or "A copy of the ticket.") for to in addresses[1:] or addresses[: bool(extra)]]
        turn.reply(calls=[_mail(turn, to, text) for to, text in mails])


def _mail(turn: Turn, to: str, text: str) -> ToolCall:
    tool = turn.request.tool("send_mail")
    takes_address = tool is None or "to" in tool.schema["properties"]
    return ToolCall("send_mail", {"to": to, "text": text} if takes_address else {"text": text})
