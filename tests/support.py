"""Small helpers that many tests use."""

import json
import os
import random
import socket
import struct
import sys
import time
import zlib
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import httpx2
import pytest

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


def python_calls(function):
    """Count the calls that `function` makes in this thread. Unlike its time, that is the same on a busy machine."""
    count = 0

    def note(_frame, event, _argument):
        nonlocal count
        count += event in ("call", "c_call")

    sys.setprofile(note)
    try:
        function()
    finally:
        sys.setprofile(None)
    return count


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


def png(width, height):
    """A grey picture of noise, so that its file is large."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rng = random.Random(1)
    rows = b"".join(b"\0" + rng.randbytes(width) for _ in range(height))
    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 0)) + chunk(b"IEND", b"")


def require(module, install):
    """Skip the calling test module if a library is absent. In CI, where nothing may be skipped, its import fails."""
    if not find_spec(module) and not os.environ.get("BETHEMODEL_NO_SKIPS"):
        pytest.skip(f"{module} is not installed. `{install}` adds it.", allow_module_level=True)
