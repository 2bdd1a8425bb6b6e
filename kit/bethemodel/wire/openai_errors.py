"""The body of an error, as both OpenAI wires write it."""

from bethemodel.core.json_text import Json
from bethemodel.core.reply import Failure

_DEFAULT_CODES = {401: "invalid_api_key", 429: "rate_limit_exceeded"}


def write_error(failure: Failure) -> Json:
    """Return the body that reports a failure."""
    return {
        "error": {
            "message": failure.message,
            "type": _error_type(failure.status),
            "param": failure.param,
            "code": failure.code or _DEFAULT_CODES.get(failure.status),
        }
    }


def _error_type(status: int) -> str:
    if status == 429:
        return "rate_limit_error"
    return "server_error" if status >= 500 else "invalid_request_error"
