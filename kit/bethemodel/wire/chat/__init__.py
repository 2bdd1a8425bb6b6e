"""OpenAI Chat Completions."""

from bethemodel.wire.chat.reading import NAME, parse
from bethemodel.wire.chat.streaming import ChatStream
from bethemodel.wire.chat.translating import write_request
from bethemodel.wire.chat.writing import context_too_long, write_response
from bethemodel.wire.definition import Wire
from bethemodel.wire.openai_errors import write_error

__all__ = ["NAME", "WIRE", "parse"]

WIRE = Wire(
    name=NAME,
    title="Chat Completions",
    path="/chat/completions",
    path_roots=("chat",),
    parse=parse,
    parse_context=parse,
    write_request=write_request,
    write_response=write_response,
    write_error=write_error,
    new_stream=ChatStream,
    context_too_long=context_too_long,
)
