"""The error for a request that is larger than the context window."""

from bethemodel.core.reply import Failure


def context_too_long(wire: str, tokens: int, window: int) -> Failure:
    """Word the error as the wire's provider does, because agents decide to compact by matching its words or code."""
    if wire == "messages":
        message = f"prompt is too long: {tokens} tokens > {window} maximum"
    elif wire == "responses":
        message = f"Your input exceeds the context window of this model: {tokens} tokens, with room for {window}."
    else:
        message = (
            f"This model's maximum context length is {window} tokens. "
            f"However, your messages resulted in {tokens} tokens."
        )
    return Failure(400, message, "context_length_exceeded", {"chat": "messages", "responses": "input"}.get(wire))
