"""Checking what a user passes to a view."""

from collections.abc import Iterable

from bethemodel.core.json_text import replace_surrogates
from bethemodel.core.turn import InternalTurn, Turn, internal_turns
from bethemodel.i18n import _


def require_turns(turns: Iterable[Turn] | Turn) -> list[InternalTurn]:
    """Return what is behind a list of turns, or a single one. Raises TypeError for anything else."""
    return internal_turns([turns] if isinstance(turns, Turn) else turns)


def require_text(text: object) -> str:
    """Return a text in a form that can be shown. Raises TypeError if it is not a str."""
    if not isinstance(text, str):
        raise TypeError(_("The text must be a str, not {kind}.").format(kind=type(text).__name__))
    return replace_surrogates(text)
