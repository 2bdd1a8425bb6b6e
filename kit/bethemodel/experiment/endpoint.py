"""Asking another model. Nothing here reads the environment: only what the learner typed is used."""

import asyncio
import contextlib
import ipaddress
import socket
import threading
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import httpx2

from bethemodel.core.inbox import HasInbox
from bethemodel.core.json_text import Json, ascii_json, parse_json
from bethemodel.core.reply import Call, Reply, RequestError
from bethemodel.core.request import Request
from bethemodel.wire import chat
from bethemodel.wire.translate import as_body, flat_name

MAX_REPLY = 4 * 1024 * 1024
CONNECT_SECONDS = 15
_GLANCE = 0.1  # seconds between looks at whether anyone still wants the reply
_ADVICE = {404: "Check the model's name, and that the base URL ends as the provider says, often in /v1."}


class RunningDesk(HasInbox, Protocol):
    """What a second opinion needs of a desk, so that it never asks the desk itself or gives its key away."""

    port: int
    api_key: str


class NoOpinion(RuntimeError):
    """The endpoint gave no reply. The message says why."""


@dataclass(frozen=True)
class Endpoint:
    url: httpx2.URL
    model: str
    key: str = field(repr=False)

    @classmethod
    def named(cls, base_url: str, model: str, key: str, desk_key: str) -> "Endpoint":
        """No message repeats what was typed, since a key may have been pasted into the wrong box."""
        if not all(isinstance(value, str) for value in (base_url, model, key)):
            raise TypeError("The base URL, the model and the key must each be a str.")
        url, model, key = _address(base_url.strip()), model.strip(), key.strip()
        if not model:
            raise ValueError("Name the model to ask.")
        if not (key.isascii() and key.isprintable()):
            raise ValueError("The key has a character that cannot be sent. Paste it again.")
        if key and key == desk_key and not _is_local(url.host):
            raise ValueError("That is the desk's own key, which stays on this machine. Use the endpoint's key.")
        return cls(url, model, key)


class PendingOpinion:
    """One request on its way. It has a thread of its own, so a slow model holds up nothing else."""

    def __init__(self, desk: RunningDesk, request: Request, endpoint: Endpoint) -> None:
        self.model, self.host = endpoint.model, endpoint.url.netloc.decode()
        self.reply: Future[Reply] = Future()
        self._unwanted = threading.Event()
        self._names = {flat_name(request, tool.name): tool.name for tool in request.tools}
        # The key goes only to the thread, and so is forgotten when the thread ends.
        arguments = (desk, _body(request, endpoint.model), endpoint)
        threading.Thread(target=self._run, args=arguments, name="bethemodel-opinion", daemon=True).start()

    def stop(self) -> None:
        self._unwanted.set()

    def wait(self) -> Reply:
        try:
            while not wait([self.reply], _GLANCE).done:  # in steps, so that Windows can interrupt the cell
                pass
        finally:
            self.stop()
        return self.reply.result()

    def _run(self, desk: RunningDesk, body: Json, endpoint: Endpoint) -> None:
        try:
            _refuse_this_desk(endpoint.url, desk.port)
            reply = asyncio.run(self._while_wanted(desk, body, endpoint))
            calls = tuple(replace(call, name=self._names.get(call.name, call.name)) for call in reply.calls)
            self.reply.set_result(replace(reply, calls=calls))
        except Exception as error:
            # A new error, because the old one's traceback holds the key.
            self.reply.set_exception(NoOpinion(_in_plain_words(error, endpoint)))

    async def _while_wanted(self, desk: RunningDesk, body: Json, endpoint: Endpoint) -> Reply:
        task = asyncio.create_task(_post(endpoint, body))
        while not task.done():
            if self._unwanted.is_set() or desk.inbox.closed:
                raise NoOpinion("Stopped before the model replied.")
            await asyncio.wait([task], timeout=_GLANCE)
        return task.result()


def _address(base_url: str) -> httpx2.URL:
    try:
        url = httpx2.URL(base_url)
        valid = url.scheme in ("http", "https") and url.host and 0 < (url.port or 1) < 65536 and " " not in base_url
    except (httpx2.InvalidURL, ValueError):
        valid = False
    if not valid:
        raise ValueError("Give the endpoint's base URL, starting with http:// or https://. It often ends in /v1.")
    if url.userinfo or url.query or url.fragment:
        raise ValueError("The base URL cannot hold a password, a ? or a #. A key has a place of its own.")
    return url.copy_with(path=url.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions")


def _is_local(host: str) -> bool:
    with contextlib.suppress(ValueError):
        address = ipaddress.ip_address(host)
        address = getattr(address, "ipv4_mapped", None) or address
        return address.is_loopback or address.is_unspecified
    return host == "localhost"


def _refuse_this_desk(url: httpx2.URL, port: int) -> None:
    if url.port == port and any(_is_local(str(found[4][0])) for found in socket.getaddrinfo(url.host, port)):
        raise NoOpinion("That address is this desk, so you would be asking yourself. Name another endpoint.")


def _body(request: Request, model: str) -> Json:
    body = request.body if request.wire == chat.NAME else as_body(request, chat.NAME)
    kept = {key: value for key, value in body.items() if key not in ("stream", "stream_options", "n")}
    return kept | {"model": model}


async def _post(endpoint: Endpoint, body: Json) -> Reply:
    headers = {"content-type": "application/json"}
    if endpoint.key:
        headers["authorization"] = f"Bearer {endpoint.key}"
    data = bytearray()
    async with (
        httpx2.AsyncClient(trust_env=False, timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS)) as client,
        client.stream("POST", endpoint.url, content=ascii_json(body), headers=headers) as response,
    ):
        async for chunk in response.aiter_bytes():
            data += chunk
            if len(data) > MAX_REPLY:
                raise NoOpinion(f"The endpoint sent more than {MAX_REPLY >> 20} MB, which is no model's reply.")
    return _read(response.status_code, data.decode("utf-8-sig", "replace"), endpoint.key)


def _read(status: int, text: str, key: str) -> Reply:
    if status in (401, 403):  # its own words are left out: providers quote part of the key in them
        raise NoOpinion(f"The endpoint {'did not accept the key' if key else 'wants a key'} (HTTP {status}).")
    if 300 <= status < 400:
        raise NoOpinion(f"The endpoint redirects (HTTP {status}). The request goes only where you say: check the URL.")
    answer: Any = None
    with contextlib.suppress(ValueError):
        answer = parse_json(text)
    match answer:
        case {"choices": [{"message": dict(message)} as choice, *_]} if status == 200:
            with contextlib.suppress(RequestError):
                return _reply(message, choice.get("finish_reason"))
        case {"error": {"message": str(said)} | str(said)} | {"message": str(said)} | {"detail": str(said)}:
            said = (said.replace(key, "[key]") if key else said)[:1000]
            raise NoOpinion(f"The endpoint gave an error (HTTP {status}): {said} {_ADVICE.get(status, '')}".strip())
    advice = _ADVICE.get(status, "Check the base URL." if status < 500 else "Try again shortly.")
    raise NoOpinion(f"The endpoint's answer (HTTP {status}) is not a Chat Completions reply. {advice}")


def _reply(message: Json, finish_reason: object) -> Reply:
    """A reply has the shape of an assistant message, which the Chat wire can already read."""
    items = chat.parse({"model": "", "messages": [message | {"role": "assistant"}]}).items
    text = "".join(item.text for item in items if item.kind == "text")
    calls = tuple(Call(item.call_id, item.name, item.text) for item in items if item.kind == "call")
    return Reply(text, calls, "length" if finish_reason == "length" else "refusal" if message.get("refusal") else "end")


def _in_plain_words(error: Exception, endpoint: Endpoint) -> str:
    host = endpoint.url.netloc.decode()
    if isinstance(error, NoOpinion):
        return str(error)
    if "SSL" in str(error):
        return f"No secure connection to {host} could be made. Check its certificate, or whether it uses http://."
    if isinstance(error, (httpx2.ConnectError, httpx2.ConnectTimeout, OSError)):
        return f"Nothing answers at {host}. Check the address, and that the server is running."
    return f"The exchange with {host} broke off before a whole reply came ({type(error).__name__}). Try again."
