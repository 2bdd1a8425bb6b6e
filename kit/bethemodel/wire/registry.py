"""The list of wires. To add one, write its package and add its `WIRE` below; the server then has its routes.

MCP is not listed, because it is not an API for a model. It has only a name, a title and a parser, in `mcp.py`.
"""

from collections.abc import Mapping

from bethemodel.i18n import _, join_list
from bethemodel.wire import chat, messages, responses
from bethemodel.wire.definition import Wire

WIRES: dict[str, Wire] = {wire.name: wire for wire in (chat.WIRE, responses.WIRE, messages.WIRE)}


def wire_named(name: str) -> Wire:
    """Return the wire with this name. Raises ValueError if there is none."""
    if name not in WIRES:
        message = _("The wire must be one of {names}, not {name!r}.")
        raise ValueError(message.format(names=join_list(list(WIRES)), name=name))
    return WIRES[name]


def wire_of_client(path: str, headers: Mapping[str, str]) -> Wire:
    """Return the wire that a client speaks, so that an error can be written in a shape that it understands.

    The path decides. Where several wires have that path, or none has, a header does.
    """
    root = path.split("/")[1]
    for wire in WIRES.values():
        if root in wire.path_roots:
            return wire
    for wire in WIRES.values():
        if wire.client_header and wire.client_header in headers:
            return wire
    return chat.WIRE
