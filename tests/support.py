"""Small helpers that many tests use."""

import json
import time
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import httpx2

HELLO = [{"role": "user", "content": "hello"}]


def until(condition, timeout=20):
    """Poll until `condition()` is true, and return its value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never became true."
        time.sleep(0.005)
    return value


def origin(desk):
    return desk.base_url.removesuffix("/v1")


def post(desk, body, path="/v1/chat/completions", headers=None, timeout=30):
    """A plain HTTP request with the desk's key. `body` is JSON, or bytes to send as they are."""
    content = body if isinstance(body, bytes) else json.dumps(body).encode()
    headers = {"authorization": f"Bearer {desk.api_key}", **(headers or {})}
    return httpx2.post(origin(desk) + path, content=content, headers=headers, timeout=timeout, trust_env=False)


def token(desk):
    return parse_qs(urlsplit(desk.page_url).query)["desk_token"][0]


def act(desk, action, **details):
    """Do what the browser does, and return the answer's `result` or `error` in a dict."""
    return post(desk, {"token": token(desk), "action": action, **details}, "/desk/act").json()


def function(name, properties=None, required=(), description=""):
    parameters = {"type": "object", "properties": properties or {}, "required": list(required)}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


def sample(file, name):
    """A request in the shape that a real agent sends, as arguments for `post`."""
    request = json.loads((Path(__file__).parent / "requests" / "clients" / f"{file}.json").read_bytes())[name]
    dropped = ("authorization", "host", "content-length")
    headers = {key: value for key, value in request["headers"].items() if key not in dropped}
    return request["body"], request["path"], headers
