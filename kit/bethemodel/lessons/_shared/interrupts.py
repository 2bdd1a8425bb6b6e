"""Interrupting a cell that runs processes outside a play. The cell stops with one line of advice and no traceback."""

import contextlib
from collections.abc import Iterator

from bethemodel.i18n import _


class Interrupted(KeyboardInterrupt):
    """It is still an interrupt, so it ends the loop round it, and a play that it happens in."""

    def _render_traceback_(self) -> list[str]:
        """Return the lines that IPython shows in place of a traceback."""
        return [str(self)]


@contextlib.contextmanager
def explaining_interrupts() -> Iterator[None]:
    """Turn an interrupt of the block into `Interrupted`."""
    try:
        yield
    except KeyboardInterrupt:
        raise Interrupted(_("Interrupted. Run this cell again when you are ready.")) from None
