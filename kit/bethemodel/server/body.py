"""Reading a request's body, within the size limit."""

import gzip
import io
import zlib

import zstandard
from starlette.requests import Request

from bethemodel.core.json_text import Json, parse_json
from bethemodel.core.reply import RequestError

MAX_BODY = 32 * 1024 * 1024


async def receive(request: Request, limit: int = MAX_BODY) -> bytes:
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > limit:
        raise _too_large(limit)
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > limit:
            raise _too_large(limit)
    return bytes(data)


def decode(data: bytes, content_encoding: str = "") -> Json:
    try:
        body = parse_json(_expand(data, content_encoding.strip().lower()).decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise RequestError(400, "The request body is not UTF-8 text.") from None
    except ValueError as error:
        raise RequestError(400, f"The request body is not valid JSON: {error}.") from None
    if not isinstance(body, dict):
        raise RequestError(400, "The request body must be a JSON object.")
    return body


def _expand(data: bytes, encoding: str) -> bytes:
    try:
        if encoding in ("gzip", "x-gzip"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BODY + 1)
        elif encoding == "zstd":
            data = zstandard.ZstdDecompressor().stream_reader(data, read_across_frames=True).read(MAX_BODY + 1)
        elif encoding not in ("", "identity"):
            raise RequestError(415, f"Content-Encoding {encoding!r} is not supported. Use gzip, zstd or none.")
    except (OSError, EOFError, zlib.error, zstandard.ZstdError):
        raise RequestError(400, f"The request body is not valid {encoding} data.") from None
    if len(data) > MAX_BODY:
        raise _too_large(MAX_BODY)
    return data


def _too_large(limit: int) -> RequestError:
    size = f"{limit >> 20} MB" if limit >> 20 else f"{limit // 1000} kB"
    return RequestError(413, f"The request body is larger than {size}.", code="request_too_large")
