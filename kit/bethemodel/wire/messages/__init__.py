"""Anthropic Messages."""

from bethemodel.wire.messages.reading import NAME, parse, parse_context
from bethemodel.wire.messages.streaming import Stream
from bethemodel.wire.messages.writing import error, response

__all__ = ["NAME", "Stream", "error", "parse", "parse_context", "response"]
