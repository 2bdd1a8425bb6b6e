"""From a reply, or a failure, to a Messages body."""

import secrets

from bethemodel.core.json_text import Json
from bethemodel.core.reply import Call, Failure, Reply, Usage
from bethemodel.core.turn import InternalTurn
from bethemodel.wire.fields import as_object

_ERROR_TYPES = {
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    503: "overloaded_error",
    504: "timeout_error",
    529: "overloaded_error",
}


def response(turn: InternalTurn, reply: Reply, usage: Usage) -> Json:
    content = [text_block(reply.text)] if reply.text else []
    return {
        "id": f"msg_{turn.id}",
        "type": "message",
        "role": "assistant",
        "model": turn.request.model,
        "content": content
        + [call_block(call) | ({"input": {}} if is_cut(call, reply) else {}) for call in reply.calls],
        **ending(reply),
        "usage": counts(usage),
    }


def error(failure: Failure) -> Json:
    kind = _ERROR_TYPES.get(failure.status, "api_error" if failure.status >= 500 else "invalid_request_error")
    return {
        "type": "error",
        "error": {"type": kind, "message": failure.message},
        "request_id": f"req_{secrets.token_hex(12)}",
    }


def text_block(text: str) -> Json:
    return {"type": "text", "text": text, "citations": None}


def call_block(call: Call) -> Json:
    arguments = as_object(call.arguments)
    return {"type": "tool_use", "id": call.id, "name": call.name, "input": arguments, "caller": {"type": "direct"}}


def is_cut(call: Call, reply: Reply) -> bool:
    """Whether the token limit fell inside this call's arguments, so that they are only the start of an object."""
    last = reply.stop == "length" and call is reply.calls[-1]
    return last and call.arguments.startswith("{") and as_object(call.arguments) == {"INVALID_JSON": call.arguments}


def ending(reply: Reply) -> Json:
    reasons = {"length": "max_tokens", "refusal": "refusal", "end": "tool_use" if reply.calls else "end_turn"}
    refusal = {"type": "refusal", "category": None, "explanation": reply.text or None}
    return {
        "stop_reason": reasons[reply.stop],
        "stop_sequence": None,
        "stop_details": refusal if reply.stop == "refusal" else None,
        "container": None,
    }


def counts(usage: Usage) -> Json:
    """Unlike OpenAI's, this `input_tokens` leaves out what was read from the cache or written to it."""
    return {
        "input_tokens": usage.uncached,
        "cache_read_input_tokens": usage.cache_read,
        "cache_creation_input_tokens": usage.cache_written,
        "output_tokens": usage.output,
        **dict.fromkeys(
            ("cache_creation", "inference_geo", "output_tokens_details", "server_tool_use", "service_tier")
        ),
    }
