"""Asking another model for a second opinion. Only what the learner typed is used, and nothing in the environment."""

import asyncio
import contextvars
import ipaddress
import socket
import threading
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from typing import Protocol

import httpx2

from bethemodel.core.inbox import HasInbox
from bethemodel.core.json_text import Json
from bethemodel.core.reply import Reply
from bethemodel.core.request import Request
from bethemodel.experiment.chat_client import NoOpinion, describe_error, post_chat_request
from bethemodel.i18n import _
from bethemodel.wire import chat
from bethemodel.wire.translate import as_body, flat_name

_POLL_INTERVAL_S = 0.1
_MAX_PORT = 65535


class RunningDesk(HasInbox, Protocol):
    """A desk's port and key, so that we never ask the desk itself, or send its key to another machine."""

    port: int
    api_key: str


@dataclass(frozen=True)
class Endpoint:
    """Where to ask, which model, and with what key."""

    url: httpx2.URL
    model: str
    key: str = field(repr=False)

    @classmethod
    def from_input(cls, base_url: str, model: str, key: str, desk_key: str) -> "Endpoint":
        """Check what the learner typed, and raise ValueError if it cannot be used.

        No message repeats what was typed, since a key may have been pasted into the wrong box.
        """
        if not all(isinstance(value, str) for value in (base_url, model, key)):
            raise TypeError(_("The base URL, the model and the key must each be a str."))
        url = _chat_url(base_url.strip())
        model = model.strip()
        key = key.strip()
        if not model:
            raise ValueError(_("Name the model to ask."))
        if not (key.isascii() and key.isprintable()):
            raise ValueError(_("The key has a character that cannot be sent. Paste it again."))
        if key and key == desk_key and not _is_local(url.host):
            raise ValueError(_("That is the desk's own key, which stays on this machine. Use the endpoint's key."))
        return cls(url, model, key)


class PendingOpinion:
    """One request on its way to another model. It has a thread of its own, so a slow model holds up nothing else."""

    def __init__(self, desk: RunningDesk, request: Request, endpoint: Endpoint) -> None:
        self.model = endpoint.model
        self.host = endpoint.url.netloc.decode()
        self.reply: Future[Reply] = Future()
        self._stopped = threading.Event()
        self._tool_by_flat_name = {flat_name(request, tool.name): tool.name for tool in request.tools}
        # The key goes only to the thread, and so is forgotten when the thread ends.
        arguments = (self._ask, desk, _chat_body(request, endpoint.model), endpoint)
        in_callers_language = contextvars.copy_context().run
        threading.Thread(target=in_callers_language, args=arguments, name="bethemodel-opinion", daemon=True).start()

    def stop(self) -> None:
        """Hang up on the model, if it has not replied yet."""
        self._stopped.set()

    def wait(self) -> Reply:
        """Block until the reply comes, or raise NoOpinion. An interrupt hangs up on the model."""
        try:
            while not self.reply.done():
                wait([self.reply], _POLL_INTERVAL_S)  # in short steps, so that Windows can interrupt the cell
        finally:
            self.stop()
        return self.reply.result()

    def _ask(self, desk: RunningDesk, body: Json, endpoint: Endpoint) -> None:
        """Send the request, and put the reply or the error in `self.reply`."""
        try:
            if _is_this_desk(endpoint.url, desk.port):
                raise NoOpinion(_("That address is this desk, so you would be asking yourself. Name another endpoint."))
            reply = asyncio.run(self._post_until_stopped(desk, body, endpoint))
            self.reply.set_result(self._restore_tool_names(reply))
        except Exception as error:
            # It is a new error, because the old one's traceback holds the key.
            self.reply.set_exception(NoOpinion(describe_error(error, self.host)))

    async def _post_until_stopped(self, desk: RunningDesk, body: Json, endpoint: Endpoint) -> Reply:
        task = asyncio.create_task(post_chat_request(endpoint.url, endpoint.key, body))
        while not task.done():
            if self._stopped.is_set() or desk.inbox.closed:
                raise NoOpinion(_("Stopped before the model replied."))  # asyncio.run then cancels the task
            await asyncio.wait([task], timeout=_POLL_INTERVAL_S)
        return task.result()

    def _restore_tool_names(self, reply: Reply) -> Reply:
        """Restore each called tool's original name, which was flattened for Chat Completions."""
        calls = (replace(call, name=self._tool_by_flat_name.get(call.name, call.name)) for call in reply.calls)
        return replace(reply, calls=tuple(calls))


def _chat_url(base_url: str) -> httpx2.URL:
    """Return the Chat Completions URL under a base URL, which may already end with that path."""
    url = _parse_http_url(base_url)
    if url is None:
        raise ValueError(_("Give the endpoint's base URL, starting with http:// or https://. It often ends in /v1."))
    if url.userinfo or url.query or url.fragment:
        raise ValueError(_("The base URL cannot hold a password, a ? or a #. A key has a place of its own."))
    base_path = url.path.rstrip("/").removesuffix(chat.WIRE.path)
    return url.copy_with(path=base_path + chat.WIRE.path)


def _parse_http_url(text: str) -> httpx2.URL | None:
    try:
        url = httpx2.URL(text)
        has_address = bool(url.host) and 0 <= (url.port or 0) <= _MAX_PORT
    except (httpx2.InvalidURL, ValueError):
        return None
    return url if url.scheme in ("http", "https") and has_address and " " not in text else None


def _is_local(host: str) -> bool:
    """Say whether a host's name or address means this machine."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    if isinstance(address, ipaddress.IPv6Address) and address.ipv4_mapped:
        address = address.ipv4_mapped
    return address.is_loopback or address.is_unspecified


def _is_this_desk(url: httpx2.URL, desk_port: int) -> bool:
    if url.port != desk_port:
        return False
    for *_details, socket_address in socket.getaddrinfo(url.host, desk_port):
        host, *_rest = socket_address
        if _is_local(str(host)):
            return True
    return False


def _chat_body(request: Request, model: str) -> Json:
    """Return a request as a Chat Completions body that asks `model` for one whole reply."""
    body = request.body if request.wire == chat.NAME else as_body(request, chat.NAME)
    kept = {key: value for key, value in body.items() if key not in ("stream", "stream_options", "n")}
    return kept | {"model": model}
