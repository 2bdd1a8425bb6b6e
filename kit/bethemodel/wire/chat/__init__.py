"""OpenAI Chat Completions."""

from bethemodel.wire.chat.reading import NAME, parse
from bethemodel.wire.chat.streaming import Stream
from bethemodel.wire.chat.writing import response
from bethemodel.wire.openai_errors import error

__all__ = ["NAME", "Stream", "error", "parse", "response"]
