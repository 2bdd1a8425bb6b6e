"""Small helpers that many tests use."""

import json
import socket
import time
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import httpx2

from bethemodel.core.turn import InternalTurn
from bethemodel.tokens.tokenizer import TOKENIZER
from bethemodel.wire.overflow import context_too_long

HELLO = [{"role": "user", "content": "hello"}]
PATHS = {"chat": "/v1/chat/completions", "responses": "/v1/responses", "messages": "/v1/messages"}


def hello(wire, text="hello"):
    """The smallest body that a wire takes."""
    said = [{"role": "user", "content": text}]
    return {"model": "human"} | ({"input": said} if wire == "responses" else {"messages": said, "max_tokens": 500})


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
    """A plain HTTP request with the desk's key. `body` is JSON, or else bytes or an iterator of them to send as is."""
    content = json.dumps(body).encode() if isinstance(body, (dict, list)) else body
    headers = {"authorization": f"Bearer {desk.api_key}", **(headers or {})}
    # It is plain HTTP, and loading certificates would take longer than the request.
    options = {"timeout": timeout, "trust_env": False, "verify": False}
    return httpx2.post(origin(desk) + path, content=content, headers=headers, **options)


def connect(desk, body, path="/v1/chat/completions"):
    """A socket that has sent its request, and hangs up when it is closed."""
    data = json.dumps(body).encode()
    head = f"POST {path} HTTP/1.1\r\nHost: x\r\nConnection: close\r\nx-api-key: {desk.api_key}\r\n"
    client = socket.create_connection(("127.0.0.1", urlsplit(desk.base_url).port), timeout=60)
    client.sendall(f"{head}Content-Length: {len(data)}\r\n\r\n".encode() + data)
    return client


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


def new_turn(request):
    """A turn that no client waits for. It is the internal one, and its `public` is what a user would hold."""
    return InternalTurn(request, TOKENIZER, context_too_long)
