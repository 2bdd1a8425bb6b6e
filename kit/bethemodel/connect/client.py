"""OpenAI clients that send nothing of the user's own account, although the SDK looks for it in the environment."""

import os
from typing import TYPE_CHECKING, Any

from bethemodel.core.headers import NO_TIMEOUT_HEADER

if TYPE_CHECKING:
    import openai


def desk_client(desk_url: str, desk_key: str, /, **options: Any) -> "openai.OpenAI":
    """With no timeout, since a person is slow, and no retries or proxy."""
    import openai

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
    return client_without_account(**defaults | options)


def client_without_account(*, api_key: str, **options: Any) -> "openai.OpenAI":
    import openai

    inherited = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
    inherited += [f"OpenAI-{name.title()}" for name in ("organization", "project") if name not in options]
    headers: dict[str, Any] = {
        name: f"Bearer {api_key}" if name.lower() == "authorization" else openai.omit
        for name in filter(None, inherited)
    }
    options["default_headers"] = headers | dict(options.get("default_headers") or {})
    return openai.OpenAI(api_key=api_key, **options)
