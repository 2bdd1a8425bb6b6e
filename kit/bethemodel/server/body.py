"""Reading a request's body, within the size limit."""

import gzip
import io
import sys
import zlib
from collections.abc import Callable

from starlette.requests import Request

from bethemodel.core.json_text import Json, TooManyValuesError, parse_json
from bethemodel.core.reply import RequestError
from bethemodel.i18n import SOURCE_LANGUAGE, using_language

MAX_BODY_BYTES = 32 * 1024 * 1024  # bytes, both as they are sent and after decompression
_START_BYTES = 1024


async def receive(
    request: Request, limit: int = MAX_BODY_BYTES, check_start: Callable[[bytes], None] | None = None
) -> bytes:
    """Return the body's bytes. Raises RequestError as soon as there are known to be more than `limit`.

    `check_start` is given the first kilobyte as soon as that has come. If it raises, no more is read.
    """
    declared_length = request.headers.get("content-length", "")
    if declared_length.isdecimal() and int(declared_length) > limit:
        raise _too_large(limit)
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > limit:
            raise _too_large(limit)
        if check_start and len(data) >= _START_BYTES:
            check_start(bytes(data[:_START_BYTES]))
            check_start = None
    if check_start:
        check_start(bytes(data))
    return bytes(data)


def decode(data: bytes, content_encoding: str = "", limit: int = MAX_BODY_BYTES) -> Json:
    """Decompress a body and parse it. Raises RequestError unless it is a JSON object."""
    data = _decompress(data, content_encoding.strip().lower(), limit)
    if len(data) > limit:
        raise _too_large(limit)
    try:
        with using_language(SOURCE_LANGUAGE):  # the reason for an error goes to the client
            body = parse_json(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise RequestError(400, "The request body is not UTF-8 text.") from None
    except TooManyValuesError as error:
        raise RequestError(413, f"The request body is too large: {error}.", code="request_too_large") from None
    except MemoryError:
        problem = "The request body is too large for the desk's memory."
        raise RequestError(413, problem, code="request_too_large") from None
    except ValueError as error:
        raise RequestError(400, f"The request body is not valid JSON: {error}.") from None
    if not isinstance(body, dict):
        raise RequestError(400, "The request body must be a JSON object.")
    return body


def _decompress(data: bytes, encoding: str, limit: int) -> bytes:
    """Return the plain bytes, but at most one more than the limit, since a small body can unpack to gigabytes."""
    if encoding in ("", "identity"):
        return data
    if encoding in ("gzip", "x-gzip"):
        try:
            return gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
        except (OSError, EOFError, zlib.error):
            raise _damaged(encoding) from None
    if encoding == "zstd":
        return _decompress_zstd(data, limit)
    raise RequestError(415, f"Content-Encoding {encoding!r} is not supported. Use gzip, zstd or none.")


def _decompress_zstd(data: bytes, limit: int) -> bytes:
    # Few clients send zstd, so it is not imported at start-up.
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    try:
        return zstd.ZstdFile(io.BytesIO(data)).read(limit + 1)
    except (EOFError, zstd.ZstdError):
        raise _damaged("zstd") from None


def _damaged(encoding: str) -> RequestError:
    return RequestError(400, f"The request body is not valid {encoding} data.")


def _too_large(limit: int) -> RequestError:
    megabytes = limit // (1024 * 1024)
    size = f"{megabytes} MB" if megabytes else f"{limit // 1000} kB"
    return RequestError(413, f"The request body is larger than {size}.", code="request_too_large")
