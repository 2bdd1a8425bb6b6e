"""`Room`: opening a room for a desk, and starting a relay or a poll in it."""

import contextlib
import socket
from typing import TYPE_CHECKING

import psutil

from bethemodel.i18n import _, join_list
from bethemodel.room.resources import TEMPLATES
from bethemodel.room.routes import RoomRoutes
from bethemodel.room.scheduler import Scheduler
from bethemodel.server.pages import TOKEN_PARAMETER
from bethemodel.server.thread import HOST, ServerThread, listen

if TYPE_CHECKING:
    from bethemodel.api import Desk

DEFAULT_PORT = 8770
ALL_ADDRESSES = "0.0.0.0"
_VIRTUAL_INTERFACE_PREFIXES = ("docker", "br-", "veth", "virbr", "tun", "utun", "vEthernet", "tailscale")
_LOCAL_ADDRESS_PREFIXES = ("127.", "169.254.")


class Room:
    """A server through which many people answer a desk's turns.

    Attendees open `join_url`, and the instructor shows `projector_url`. A desk has one room, so a new one closes the
    last. It listens on this machine alone, unless `host` is one of its network addresses, or "0.0.0.0" for all of them.
    """

    def __init__(
        self, desk: "Desk", host: str = HOST, port: int = DEFAULT_PORT, *, _absence_timeout_s: float = 15
    ) -> None:
        if desk.inbox.closed:
            raise RuntimeError(_("This desk has stopped. Start it again, then open the room."))
        if desk.room:
            desk.room.close()
        listener = _listen(host, port)
        host, port = listener.getsockname()
        self.warning = ""
        if not host.startswith("127."):
            self.warning = _(
                "This room is open to the network over plain HTTP. Use it only on a network that you trust."
            )
        attendees_host = host
        projector_host = host
        if host == ALL_ADDRESSES:
            attendees_host = next(iter(_network_addresses()), HOST)
            projector_host = HOST

        self._scheduler = Scheduler(desk.inbox, _absence_timeout_s)
        routes = RoomRoutes(self._scheduler, f"http://{attendees_host}:{port}", self.warning)
        self.join_url = routes.join_url
        self.projector_url = f"http://{projector_host}:{port}/projector?{TOKEN_PARAMETER}={routes.projector_token}"
        self._server = ServerThread(routes.create_app(), listener)
        desk.room = self

    def __repr__(self) -> str:
        join = _("Join: {url}").format(url=self.join_url)
        projector = _("Projector: {url}").format(url=self.projector_url)
        return f"{join}\n{projector}\n{self._who_can_join()}"

    def _repr_html_(self) -> str:
        return TEMPLATES.render("cell_output.html", room=self, who_can_join=self._who_can_join())

    def __enter__(self) -> "Room":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def seats(self) -> list[str]:
        """The names of those who are here now."""
        return [seat.name for seat in self._scheduler.present_seats()]

    def relay(self) -> contextlib.AbstractContextManager[None]:
        """Give each turn that arrives during the block to a different person, who sees only that request."""
        return self._scheduler.round("relay")

    def poll(self) -> contextlib.AbstractContextManager[None]:
        """Give each turn that arrives during the block to everyone. The instructor sends one of their replies."""
        return self._scheduler.round("poll")

    def close(self) -> None:
        """Close the room and free its port. Turns that are still waiting stay at the desk."""
        self._scheduler.close()
        self._server.stop()

    def _who_can_join(self) -> str:
        if self.warning:
            return self.warning
        message = _("Only this machine can join. For phones, open the room with the host {host}.")
        return message.format(host=ALL_ADDRESSES)


def _listen(host: str, port: int) -> socket.socket:
    """Bind the room's socket. Raises ValueError, which lists this machine's addresses, if `host` is not one."""
    try:
        return listen(port, host)
    except OSError as error:
        addresses = join_list([HOST, *_network_addresses()])
        message = _("A room cannot listen on {host!r} ({error}). This machine has: {addresses}.")
        raise ValueError(message.format(host=host, error=error, addresses=addresses)) from None


def _network_addresses() -> list[str]:
    """Return this machine's network addresses, the likeliest first. Containers' and tunnels' come last."""
    interfaces_up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    physical: list[str] = []
    virtual: list[str] = []
    for interface, entries in psutil.net_if_addrs().items():
        if interface not in interfaces_up:
            continue
        addresses = virtual if interface.startswith(_VIRTUAL_INTERFACE_PREFIXES) else physical
        for entry in entries:
            if entry.family == socket.AF_INET and not entry.address.startswith(_LOCAL_ADDRESS_PREFIXES):
                addresses.append(entry.address)
    return physical + virtual
