"""uvicorn in a background thread."""

import contextlib
import logging
import os
import socket
import sys
import threading
import time

import uvicorn
from starlette.types import ASGIApp

HOST = "127.0.0.1"
_OPEN_FILES = 4096
_PATIENCE = 2  # seconds that a half-sent request may delay a stop

# Without a handler, Python prints log records to stderr, and from this thread they would land in any running cell.
for _name in ("uvicorn", "bethemodel"):
    logging.getLogger(_name).addHandler(logging.NullHandler())


def listen(port: int, host: str = HOST) -> socket.socket:
    """Bind `port`, or a free port if it cannot be had. If uvicorn did the binding, a failure would go unseen."""
    if not isinstance(port, int) or not 0 <= port <= 65535:
        raise ValueError(f"The port must be a number from 0 to 65535, not {port!r}.")
    try:
        return socket.create_server((host, port), backlog=2048)
    except OSError:
        return socket.create_server((host, 0), backlog=2048)


def _allow_enough_sockets() -> None:
    """Each waiting turn holds one, and a process starts with room for 256 on macOS and 1,024 on Linux."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _OPEN_FILES:  # a negative limit is none
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (min(_OPEN_FILES, hard) if hard >= 0 else _OPEN_FILES, hard))


class ServerThread:
    def __init__(self, app: ASGIApp, listener: socket.socket) -> None:
        _allow_enough_sockets()
        # h11, since httptools loses the body of a request that offers an HTTP/2 upgrade, as Java clients do.
        config = uvicorn.Config(
            app,
            http="h11",
            ws="none",
            loop="asyncio",
            interface="asgi3",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=_PATIENCE,
        )
        if os.name != "nt":  # accepted sockets inherit this; without it, small replies wait 40 ms for an ACK
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), name="bethemodel", daemon=True)
        self._thread.start()
        while not self._server.started:
            if not self._thread.is_alive():
                listener.close()
                raise RuntimeError("The desk's server did not start.")
            time.sleep(0.002)

    def stop(self) -> None:
        self._server.should_exit = True
        self._thread.join(2 * _PATIENCE)
