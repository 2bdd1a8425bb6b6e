"""OpenAI clients that send nothing of the user's own account, although the SDK looks for it in the environment."""

import os
from typing import TYPE_CHECKING, Any

from bethemodel.core.headers import NO_TIMEOUT_HEADER

if TYPE_CHECKING:
    import openai

# The SDK sends each of these headers from a variable, unless the option beside it is given.
_ACCOUNT_HEADERS = {"OpenAI-Organization": "organization", "OpenAI-Project": "project"}


def desk_client(desk_url: str, desk_key: str, /, **options: Any) -> "openai.OpenAI":
    """Return a client for a desk. By default it has no timeout, since a person is slow, and no retries or proxy."""
    import openai  # slow to import

    defaults: dict[str, Any] = {
        "base_url": desk_url,
        "api_key": desk_key,
        "timeout": None,
        "max_retries": 0,
        # No connection is kept open, so a client that a cell has dropped leaves no socket behind.
        "http_client": openai.DefaultHttpxClient(trust_env=False, headers={"connection": "close"}),
    }
    if options.get("timeout") is None:
        options["default_headers"] = {NO_TIMEOUT_HEADER: "1", **(options.get("default_headers") or {})}
    return client_without_account(**(defaults | options))


def client_without_account(*, api_key: str, **options: Any) -> "openai.OpenAI":
    """Return a client that sends this key, and none of the headers that the SDK would take from OPENAI_* variables."""
    import openai  # slow to import

    headers: dict[str, Any] = {}
    for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines():
        name, _colon, _value = line.partition(":")
        name = name.strip()
        if name.lower() == "authorization":
            headers[name] = f"Bearer {api_key}"
        elif name:
            headers[name] = openai.omit
    for name, option in _ACCOUNT_HEADERS.items():
        if option not in options:
            headers[name] = openai.omit
    options["default_headers"] = headers | dict(options.get("default_headers") or {})
    return openai.OpenAI(api_key=api_key, **options)
