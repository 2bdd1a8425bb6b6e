"""Opening a room, and choosing how it deals."""

import contextlib
import socket
from html import escape
from typing import TYPE_CHECKING

from bethemodel.room.dealer import Dealer
from bethemodel.room.routes import Routes
from bethemodel.server.pages import TOKEN_PARAMETER
from bethemodel.server.thread import HOST, ServerThread, listen

if TYPE_CHECKING:
    from bethemodel.api import Desk

DEFAULT_PORT = 8770
EVERYWHERE = "0.0.0.0"
WARNING = "This room is open to the network over plain HTTP. Use it only on a network that you trust."


class Room:
    """Attendees open `join_url`, and the instructor shows `projector_url`.

    A desk has one room, so a new one closes the last.
    It listens on this machine alone, unless `host` is one of its network addresses, or "0.0.0.0" for all of them.
    """

    def __init__(self, desk: "Desk", host: str = HOST, port: int = DEFAULT_PORT, *, _grace: float = 15) -> None:
        if desk.inbox.closed:
            raise RuntimeError("This desk has stopped. Start it again, then open the room.")
        if desk.room:
            desk.room.close()
        try:
            listener = listen(port, host)
        except OSError as error:
            known = ", ".join([HOST, *_addresses()])
            raise ValueError(f"A room cannot listen on {host!r} ({error}). This machine has: {known}.") from None
        host, port = listener.getsockname()
        self.warning = "" if host.startswith("127.") else WARNING
        public, local = (next(iter(_addresses()), HOST), HOST) if host == EVERYWHERE else (host, host)
        self._dealer = Dealer(desk.inbox, _grace)
        routes = Routes(self._dealer, f"http://{public}:{port}", self.warning, poll=_grace / 3)
        self.join_url = routes.join_url
        self.projector_url = f"http://{local}:{port}/projector?{TOKEN_PARAMETER}={routes.token}"
        self._server = ServerThread(routes.app(), listener)
        desk.room = self

    def __repr__(self) -> str:
        return "\n".join(filter(None, [f"Join: {self.join_url}", f"Projector: {self.projector_url}", self._reach()]))

    def _repr_html_(self) -> str:
        link = f'<a href="{escape(self.projector_url)}" target="_blank" rel="noopener">Open the projector</a>'
        return f"<p>{link}. It shows the QR code for <code>{escape(self.join_url)}</code></p><p>{self._reach()}</p>"

    def __enter__(self) -> "Room":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def seats(self) -> list[str]:
        """The names of those who are here now."""
        return [seat.name for seat in self._dealer.present()]

    def relay(self) -> contextlib.AbstractContextManager[None]:
        """During this block each turn goes to a different person, who sees only that request."""
        return self._dealer.dealing("relay")

    def poll(self) -> contextlib.AbstractContextManager[None]:
        """During this block everyone answers each turn, and the instructor sends one reply from the projector."""
        return self._dealer.dealing("poll")

    def close(self) -> None:
        """Turns that are still waiting stay at the desk."""
        self._dealer.close()
        self._server.stop()

    def _reach(self) -> str:
        return self.warning or f"Only this machine can join. For phones, open the room with the host {EVERYWHERE}."


def _addresses() -> list[str]:
    """This machine's network addresses, the likeliest first. Containers' and tunnels' come last."""
    import psutil

    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        (name.startswith(("docker", "br-", "veth", "virbr", "tun", "utun", "vEthernet", "tailscale")), entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET and not entry.address.startswith(("127.", "169.254."))
    ]
    return [address for _, address in sorted(found, key=lambda pair: pair[0])]
