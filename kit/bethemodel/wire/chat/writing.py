"""From a reply to a Chat Completions body."""

from bethemodel.core.json_text import Json
from bethemodel.core.reply import Call, Reply, Usage
from bethemodel.core.request import Request
from bethemodel.core.turn import InternalTurn
from bethemodel.wire.chat.reading import choices


def response(turn: InternalTurn, reply: Reply, usage: Usage) -> Json:
    refused = reply.stop == "refusal"
    message: Json = {
        "role": "assistant",
        "content": None if refused or (reply.calls and not reply.text) else reply.text,
        "refusal": reply.text if refused else None,
    }
    if reply.calls:
        message["tool_calls"] = [_call(turn.request, call) for call in reply.calls]
    choice = {"message": message, "finish_reason": finish_reason(reply)}
    return envelope(turn, "chat.completion", choice) | {"usage": counts(turn, usage)}


def envelope(turn: InternalTurn, kind: str, choice: Json) -> Json:
    """With n above 1, every choice is the one reply that the learner wrote."""
    return {
        "id": f"chatcmpl-{turn.id}",
        "object": kind,
        "created": int(turn.arrived),
        "model": turn.request.model,
        "choices": [{"index": index, **choice, "logprobs": None} for index in range(choices(turn.request.body))],
    }


def _call(request: Request, call: Call) -> Json:
    if (tool := request.tool(call.name)) and tool.kind == "custom":
        return {"id": call.id, "type": "custom", "custom": {"name": call.name, "input": call.arguments}}
    return function_call(call)


def function_call(call: Call) -> Json:
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}


def finish_reason(reply: Reply) -> str:
    return "length" if reply.stop == "length" else "tool_calls" if reply.calls else "stop"


def counts(turn: InternalTurn, usage: Usage) -> Json:
    output = usage.output * choices(turn.request.body)
    return {
        "prompt_tokens": usage.input,
        "completion_tokens": output,
        "total_tokens": usage.input + output,
        "prompt_tokens_details": {"cached_tokens": usage.cache_read, "cache_write_tokens": usage.cache_written},
        "completion_tokens_details": {"reasoning_tokens": 0},
    }
