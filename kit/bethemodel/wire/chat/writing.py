"""From a reply to a Chat Completions body."""

from bethemodel.core.jsontext import Json
from bethemodel.core.reply import Call, Reply, Usage
from bethemodel.core.request import Request
from bethemodel.wire.base import Stamp
from bethemodel.wire.chat.reading import choices


def response(stamp: Stamp, reply: Reply, usage: Usage) -> Json:
    refused = reply.stop == "refusal"
    message: Json = {
        "role": "assistant",
        "content": None if refused or (reply.calls and not reply.text) else reply.text,
        "refusal": reply.text if refused else None,
    }
    if reply.calls:
        message["tool_calls"] = [_call(stamp.request, call) for call in reply.calls]
    choice = {"message": message, "finish_reason": finish_reason(reply)}
    return envelope(stamp, "chat.completion", choice) | {"usage": counts(stamp, usage)}


def envelope(stamp: Stamp, kind: str, choice: Json) -> Json:
    """With n above 1, every choice is the one reply that the learner wrote."""
    return {
        "id": f"chatcmpl-{stamp.id}",
        "object": kind,
        "created": stamp.created,
        "model": stamp.request.model,
        "choices": [{"index": index, **choice, "logprobs": None} for index in range(choices(stamp.request.body))],
    }


def _call(request: Request, call: Call) -> Json:
    if (tool := request.tool(call.name)) and tool.kind == "custom":
        return {"id": call.id, "type": "custom", "custom": {"name": call.name, "input": call.arguments}}
    return function_call(call)


def function_call(call: Call) -> Json:
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}


def finish_reason(reply: Reply) -> str:
    return "length" if reply.stop == "length" else "tool_calls" if reply.calls else "stop"


def counts(stamp: Stamp, usage: Usage) -> Json:
    output = usage.output * choices(stamp.request.body)
    return {
        "prompt_tokens": usage.input,
        "completion_tokens": output,
        "total_tokens": usage.input + output,
        "prompt_tokens_details": {"cached_tokens": usage.cache_read, "cache_write_tokens": usage.cache_written},
        "completion_tokens_details": {"reasoning_tokens": 0},
    }
