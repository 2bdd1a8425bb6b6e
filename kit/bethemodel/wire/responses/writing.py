"""From a reply to a Responses body."""

from typing import Any

from bethemodel.core.json_text import Json
from bethemodel.core.reply import Call, Failure, Reply, Usage
from bethemodel.core.turn import InternalTurn
from bethemodel.wire.fields import as_object
from bethemodel.wire.responses.history import present
from bethemodel.wire.responses.items import TOOL_SEARCH, is_client_search
from bethemodel.wire.responses.reading import conversation_named

# A response repeats these settings of its request. Strict clients want every one, so each has a default.
_ECHOED: Json = {
    "previous_response_id": None,
    "instructions": None,
    "tool_choice": "auto",
    "parallel_tool_calls": True,
    "truncation": "disabled",
    "temperature": 1.0,
    "top_p": 1.0,
    "presence_penalty": 0.0,
    "frequency_penalty": 0.0,
    "top_logprobs": 0,
    "max_output_tokens": None,
    "max_tool_calls": None,
    "store": True,
    "background": False,
    "service_tier": "default",
    "metadata": {},
    "safety_identifier": None,
    "prompt_cache_key": None,
}


def response(turn: InternalTurn, reply: Reply, usage: Usage) -> Json:
    cut = reply.stop == "length"
    return unfinished(turn, "incomplete" if cut else "completed") | {
        "completed_at": None if cut else int(turn.ended or turn.arrived),
        "incomplete_details": {"reason": "max_output_tokens"} if cut else None,
        "output": output(turn, reply),
        "usage": counts(usage),
    }


def failed(turn: InternalTurn, failure: Failure) -> Json:
    # Codex retries a code that it does not know, so a client's mistake must have one that it does.
    ours = failure.status >= 500 or failure.dropped
    code = "server_error" if ours else "rate_limit_exceeded" if failure.status == 429 else None
    code = code or (failure.code if failure.code == "context_length_exceeded" else "invalid_prompt")
    return unfinished(turn, "failed") | {"error": {"code": code, "message": failure.message}}


def unfinished(turn: InternalTurn, status: str = "in_progress") -> Json:
    body = present(turn.request.body)
    conversation = conversation_named(body)
    return {
        "id": f"resp_{turn.id}",
        "object": "response",
        "created_at": int(turn.arrived),
        "completed_at": None,
        "status": status,
        "incomplete_details": None,
        "error": None,
        "model": turn.request.model,
        "output": [],
        "usage": None,
        "conversation": {"id": conversation} if conversation else None,
        "tools": [_echoed_tool(tool) for tool in body.get("tools", ())],
        "text": {"format": {"type": "text"}} | present(body.get("text", {})),
        "reasoning": {"effort": None, "summary": None} | body.get("reasoning", {}),
        **{key: body.get(key, default) for key, default in _ECHOED.items()},
    }


def output(turn: InternalTurn, reply: Reply) -> list[Json]:
    items = [_call(turn, call, index) for index, call in enumerate(reply.calls)]
    if reply.text or reply.stop == "refusal" or not items:
        items.insert(0, message(turn, [part(reply.text, refusal=reply.stop == "refusal")]))
    if reply.stop == "length":
        items[-1]["status"] = "incomplete"
    return items


def message(turn: InternalTurn, content: list[Json], status: str = "completed") -> Json:
    return {"type": "message", "id": f"msg_{turn.id}", "role": "assistant", "status": status, "content": content}


def part(text: str, *, refusal: bool = False) -> Json:
    if refusal:
        return {"type": "refusal", "refusal": text}
    return {"type": "output_text", "text": text, "annotations": [], "logprobs": []}


def counts(usage: Usage) -> Json:
    return {
        "input_tokens": usage.input,
        "input_tokens_details": {"cached_tokens": usage.cache_read, "cache_write_tokens": usage.cache_written},
        "output_tokens": usage.output,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": usage.input + usage.output,
    }


def _call(turn: InternalTurn, call: Call, index: int) -> Json:
    tool = turn.request.tool(call.name)
    shared: dict[str, Any] = {"call_id": call.id, "status": "completed"}
    if call.name == TOOL_SEARCH and any(map(is_client_search, turn.request.body.get("tools") or ())):
        search = {"execution": "client", "arguments": as_object(call.arguments)}
        return {"type": "tool_search_call", "id": f"tsc_{turn.id}{index}", **shared, **search}
    shared["name"] = tool.bare_name if tool else call.name
    if tool and tool.namespace:
        shared["namespace"] = tool.namespace
    if tool and tool.kind == "custom":
        return {"type": "custom_tool_call", "id": f"ctc_{turn.id}{index}", **shared, "input": call.arguments}
    return {"type": "function_call", "id": f"fc_{turn.id}{index}", **shared, "arguments": call.arguments}


def _echoed_tool(tool: Json) -> Json:
    match tool.get("type") or "function":
        case "function":
            return {"description": None, "parameters": None, "strict": False} | present(tool) | {"type": "function"}
        case "namespace":
            return {"description": ""} | present(tool)
    return tool
