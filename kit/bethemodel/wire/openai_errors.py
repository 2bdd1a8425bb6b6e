"""The error envelope that both OpenAI wires use."""

from bethemodel.core.json_text import Json
from bethemodel.core.reply import Failure

_CODES = {401: "invalid_api_key", 429: "rate_limit_exceeded"}


def error(failure: Failure) -> Json:
    kind = "server_error" if failure.status >= 500 else "invalid_request_error"
    return {
        "error": {
            "message": failure.message,
            "type": "rate_limit_error" if failure.status == 429 else kind,
            "param": failure.param,
            "code": failure.code or _CODES.get(failure.status),
        }
    }
