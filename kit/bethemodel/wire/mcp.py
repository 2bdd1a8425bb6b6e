"""The tools that the desk offers over MCP, and their results. Unlike its siblings, this wire has no model API."""

from bethemodel.core.json_text import Json, replace_surrogates
from bethemodel.core.reply import Failure, Reply, RequestError
from bethemodel.core.request import Item, Request
from bethemodel.core.turn import InternalTurn
from bethemodel.wire import fields

NAME = "mcp"
DELEGATE, WAIT, CANCEL = "delegate_to_human", "wait_for_human", "cancel_human_task"
DEFAULT_WAIT = 45  # seconds. Many clients give up at 60, whatever progress they are sent.
MAX_WAIT = 3600

_TICKET = {"type": "string", "description": f"The ticket that {DELEGATE} returned."}
_SECONDS = {
    "type": "number",
    "minimum": 0,
    "maximum": MAX_WAIT,
    "default": DEFAULT_WAIT,
    "description": "How long this call may wait. Leave it out unless you know that your client waits longer.",
}


def _tool(name: str, description: str, **properties: Json) -> Json:
    schema = {"type": "object", "properties": properties, "required": [*properties][:1], "additionalProperties": False}
    return {"name": name, "description": description, "inputSchema": schema}


TOOLS = [
    _tool(
        DELEGATE,
        f"Give a task to a person and get their answer. If they need longer, you get a ticket for {WAIT}.",
        task={"type": "string", "description": "What the person should do or answer."},
        context={"type": "string", "description": "What they need to know. They cannot see your conversation."},
        wait_seconds=_SECONDS,
    ),
    _tool(
        WAIT,
        "Wait for the answer to a delegated task. People take minutes, so call this again while the task is waiting.",
        ticket=_TICKET,
        wait_seconds=_SECONDS,
    ),
    _tool(CANCEL, "Withdraw a delegated task whose answer you no longer need.", ticket=_TICKET),
]


def check(name: str, arguments: Json) -> None:
    tool = next((tool for tool in TOOLS if tool["name"] == name), None)
    if tool is None:
        raise RequestError(404, f"There is no tool {name[:100]!r} here. Use {DELEGATE}, {WAIT} or {CANCEL}.")
    known = tool["inputSchema"]["properties"]
    for key in arguments:
        if key not in known:
            raise fields.invalid(key[:100], f"is not an argument of {name}, which takes {', '.join(known)}.")


def patience(arguments: Json) -> float:
    seconds = arguments.get("wait_seconds")
    if seconds is None:
        return DEFAULT_WAIT
    if type(seconds) not in (int, float) or not 0 <= seconds <= MAX_WAIT:
        raise fields.invalid("wait_seconds", f"must be a number from 0 to {MAX_WAIT}.")
    return float(seconds)


def parse(arguments: Json, *, stream: bool) -> Request:
    task, context = fields.required(arguments, "task", str), fields.string(arguments, "context")
    if not task.strip():
        raise fields.invalid("task", "is empty. Say what the person should do.")
    parts = {"context": context, "task": task}
    items = tuple(
        Item("text", "user", f"arguments.{key}", replace_surrogates(text)) for key, text in parts.items() if text
    )
    return Request(NAME, "human", {"name": DELEGATE, "arguments": arguments}, items, stream=stream)


def result(turn: InternalTurn) -> Json:
    """How the task stands now."""
    match turn.outcome:
        case Reply(calls=(), stop=stop, text=text):
            notes = {"length": "\n\n[The answer was cut short.]", "refusal": "\n\n[The person declined the task.]"}
            return _result("answered", text + notes.get(stop, ""), turn.id)
        case Reply() as reply:
            problem = "The person replied with tool calls, which an MCP task cannot carry out. Nothing was run."
            calls = (f"{call.name}({call.arguments})" for call in reply.calls)
            return _result("failed", "\n".join([problem, *calls, reply.text]).rstrip(), turn.id)
        case Failure() as failure:
            return _result("failed", f"The task failed with {failure.status}. {failure.message}", turn.id)
    if turn.state == "hung up":
        text = f"The task was cancelled. To put it back on the desk, call {DELEGATE} again."
        return _result("cancelled", text, turn.id)
    text = f'The person has not finished. Call {WAIT} with ticket "{turn.id}". Do not send the task again.'
    said = "".join(turn.progress)
    return _result("waiting", f"{text}\n\nSo far they have said:\n{said}" if said else text, turn.id)


def refusal(failure: Failure) -> Json:
    return _result("refused", replace_surrogates(failure.message), None)


def _result(status: str, text: str, ticket: str | None) -> Json:
    # Some clients show the model only the text, and others only the structure, so each says everything.
    return {
        "content": [{"type": "text", "text": text}],
        "structuredContent": {"status": status, "ticket": ticket, "text": text},
        "isError": status in ("failed", "refused"),
    }
