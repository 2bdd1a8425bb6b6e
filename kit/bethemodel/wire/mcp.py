"""The tools that the desk offers over MCP: their definitions, their arguments and their results.

The reader of all this is another agent's model, so only the title is translated.
"""

from bethemodel.core.json_text import Json, replace_surrogates
from bethemodel.core.reply import Failure, Reply, RequestError
from bethemodel.core.request import Item, Request
from bethemodel.core.turn import InternalTurn
from bethemodel.i18n import N_
from bethemodel.wire import fields
from bethemodel.wire.models import MODEL

NAME = "mcp"
TITLE = N_("MCP task")

DELEGATE_TOOL = "delegate_to_human"
WAIT_TOOL = "wait_for_human"
CANCEL_TOOL = "cancel_human_task"
DEFAULT_WAIT_S = 45  # many clients give up at 60, whatever progress they are sent
MAX_WAIT_S = 3600

_TICKET_SCHEMA = {"type": "string", "description": f"The ticket that {DELEGATE_TOOL} returned."}
_WAIT_SCHEMA = {
    "type": "number",
    "minimum": 0,
    "maximum": MAX_WAIT_S,
    "default": DEFAULT_WAIT_S,
    "description": "How long this call may wait. Leave it out unless you know that your client waits longer.",
}
_NOTES_BY_STOP = {"length": "\n\n[The answer was cut short.]", "refusal": "\n\n[The person declined the task.]"}


def _define_tool(name: str, description: str, *, required: str, **properties: Json) -> Json:
    schema = {"type": "object", "properties": properties, "required": [required], "additionalProperties": False}
    return {"name": name, "description": description, "inputSchema": schema}


TOOLS = [
    _define_tool(
        DELEGATE_TOOL,
        f"Give a task to a person and get their answer. If they need longer, you get a ticket for {WAIT_TOOL}.",
        required="task",
        task={"type": "string", "description": "What the person should do or answer."},
        context={"type": "string", "description": "What they need to know. They cannot see your conversation."},
        wait_seconds=_WAIT_SCHEMA,
    ),
    _define_tool(
        WAIT_TOOL,
        "Wait for the answer to a delegated task. People take minutes, so call this again while the task is waiting.",
        required="ticket",
        ticket=_TICKET_SCHEMA,
        wait_seconds=_WAIT_SCHEMA,
    ),
    _define_tool(
        CANCEL_TOOL,
        "Withdraw a delegated task whose answer you no longer need.",
        required="ticket",
        ticket=_TICKET_SCHEMA,
    ),
]


def check_call(name: str, arguments: Json) -> None:
    """Raise RequestError if the tool, or one of the arguments, is not known."""
    tool = next((tool for tool in TOOLS if tool["name"] == name), None)
    if tool is None:
        advice = f"Use {DELEGATE_TOOL}, {WAIT_TOOL} or {CANCEL_TOOL}."
        raise RequestError(404, f"There is no tool {name[:100]!r} here. {advice}")
    known = tool["inputSchema"]["properties"]
    for key in arguments:
        if key not in known:
            raise fields.invalid(key[:100], f"is not an argument of {name}, which takes {', '.join(known)}.")


def wait_seconds(arguments: Json) -> float:
    """Return how long a call may wait for the answer."""
    seconds = arguments.get("wait_seconds")
    if seconds is None:
        return DEFAULT_WAIT_S
    if type(seconds) not in (int, float) or not 0 <= seconds <= MAX_WAIT_S:
        raise fields.invalid("wait_seconds", f"must be a number from 0 to {MAX_WAIT_S}.")
    return float(seconds)


def parse(arguments: Json, *, stream: bool) -> Request:
    """Turn the arguments of a delegated task into a request, in which the context and the task are user messages."""
    task = fields.required(arguments, "task", str)
    context = fields.string(arguments, "context")
    if not task.strip():
        raise fields.invalid("task", "is empty. Say what the person should do.")
    texts = {"arguments.context": context, "arguments.task": task}
    items = tuple(
        Item("text", "user", json_path, replace_surrogates(text)) for json_path, text in texts.items() if text
    )
    return Request(NAME, MODEL, {"name": DELEGATE_TOOL, "arguments": arguments}, items, stream=stream)


def write_result(turn: InternalTurn) -> Json:
    """Return the tool result that says how a task stands: answered, failed, cancelled or waiting."""
    match turn.outcome:
        case Reply(calls=(), stop=stop, text=text):
            return _tool_result("answered", text + _NOTES_BY_STOP.get(stop, ""), turn.id)
        case Reply() as reply:
            problem = "The person replied with tool calls, which an MCP task cannot carry out. Nothing was run."
            calls = (f"{call.name}({call.arguments})" for call in reply.calls)
            return _tool_result("failed", "\n".join([problem, *calls, reply.text]).rstrip(), turn.id)
        case Failure() as failure:
            return _tool_result("failed", f"The task failed with {failure.status}. {failure.message}", turn.id)
    if turn.state == "hung up":
        text = f"The task was cancelled. To put it back on the desk, call {DELEGATE_TOOL} again."
        return _tool_result("cancelled", text, turn.id)
    text = f'The person has not finished. Call {WAIT_TOOL} with ticket "{turn.id}". Do not send the task again.'
    if turn.progress:
        text += "\n\nSo far they have said:\n" + "".join(turn.progress)
    return _tool_result("waiting", text, turn.id)


def write_refusal(failure: Failure) -> Json:
    """Return the tool result for a call that did not reach the desk."""
    return _tool_result("refused", replace_surrogates(failure.message), None)


def _tool_result(status: str, text: str, ticket: str | None) -> Json:
    # Some clients show the model only the text, and others only the structure, so each says everything.
    return {
        "content": [{"type": "text", "text": text}],
        "structuredContent": {"status": status, "ticket": ticket, "text": text},
        "isError": status in ("failed", "refused"),
    }
