"""The name by which people know each wire."""

from bethemodel.i18n import _
from bethemodel.wire import mcp
from bethemodel.wire.registry import WIRES

_TITLES = {name: wire.title for name, wire in WIRES.items()} | {mcp.NAME: mcp.TITLE}


def wire_title(name: str) -> str:
    """Return a wire's title in the reader's language. A recording may name an unknown wire, which keeps its name."""
    return _(_TITLES[name]) if name in _TITLES else name
