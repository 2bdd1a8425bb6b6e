"""OpenAI Responses."""

from bethemodel.wire.openai_errors import error
from bethemodel.wire.responses.reading import NAME, parse, parse_context
from bethemodel.wire.responses.streaming import Stream
from bethemodel.wire.responses.writing import response

__all__ = ["NAME", "Stream", "error", "parse", "parse_context", "response"]
