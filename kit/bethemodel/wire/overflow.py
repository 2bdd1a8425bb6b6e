"""The error for a request that is larger than the context window."""

from dataclasses import replace

from bethemodel.core.reply import Failure
from bethemodel.wire import chat
from bethemodel.wire.registry import WIRES


def context_too_long(wire: str, tokens: int, window: int) -> Failure:
    """Return the error in the words of the wire's provider. An MCP task has no provider, so it gets Chat's words."""
    if wire in WIRES:
        return WIRES[wire].context_too_long(tokens, window)
    return replace(chat.WIRE.context_too_long(tokens, window), param=None)
