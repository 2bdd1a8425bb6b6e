"""A client whose waiting request another thread can hang up. Closing an ordinary one does not wake its reader."""

import contextlib
import socket
import threading
from typing import Any

import openai


class Stopped(BaseException):
    """Like KeyboardInterrupt, it is no Exception: the SDK must not retry it, nor a tool report it to the model."""


class Line:
    def __init__(self, client: openai.OpenAI, stopped: threading.Event, http_options: dict[str, Any]) -> None:
        self.used = threading.Event()  # a request has gone out, or none ever will
        self._stopped = stopped
        self._socket: socket.socket | None = None
        # A pool of its own, so that the one connection in it is certainly this worker's.
        options: dict[str, Any] = {"trust_env": client._client.trust_env, **http_options}
        http = openai.DefaultHttpxClient(**options)
        http.event_hooks["request"].append(self._watch)
        self.client = client.copy(http_client=http)

    def hang_up(self) -> None:
        """Set `stopped` first. A connection that is made after that is hung up as soon as it is seen."""
        if self._socket:
            with contextlib.suppress(OSError):
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)  # beneath TLS, whose state is the reader's

    def close(self) -> None:
        self.client.close()
        self.used.set()

    def _watch(self, request: Any) -> None:
        if self._stopped.is_set():
            raise Stopped
        request.extensions["trace"] = self._trace

    def _trace(self, event: str, details: dict[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._socket = details["return_value"].get_extra_info("socket")
            if self._stopped.is_set():
                self.hang_up()
        elif event.endswith("send_request_body.complete"):
            self.used.set()
        elif event.endswith(".failed") and self._stopped.is_set():
            raise Stopped
