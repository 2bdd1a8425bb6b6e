"""Translation of what people read, with gettext. docs/development.md says how to write a message.

This is the lowest layer, since every package has some message for a person.
"""

import contextlib
import functools
import gettext
import io
import os
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TypeVar

__all__ = ["N_", "_", "join_list", "language", "ngettext", "pgettext", "translated_docstring", "using_language"]

SOURCE_LANGUAGE = "en"
LOCALES = Path(__file__).with_name("locales")  # a translation is LANGUAGE.po here

Function = TypeVar("Function", bound=Callable[..., Any])

_requested_language: ContextVar[str | None] = ContextVar("language", default=None)


def _(message: str) -> str:
    """Translate a message. Call it when the message is needed, never on import, since the language can change."""
    if not message:
        return ""  # gettext keeps a catalogue's header under the empty message
    return _translations(language()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    """Translate a message whose form depends on a count."""
    return _translations(language()).ngettext(singular, plural, count)


def pgettext(context: str, message: str) -> str:
    """Translate a short label that has several meanings. `context` tells the translator which one is meant."""
    return _translations(language()).pgettext(context, message)


def N_(message: str) -> str:
    """Mark a constant for the catalogue and return it unchanged. Pass it to `_` where it is used."""
    return message


def translated_docstring(function: Function) -> Function:
    """Mark a function's docstring for the catalogue, because a person reads it, as with a tool's description."""
    return function


def join_list(items: list[str]) -> str:
    """Join names with the language's comma."""
    return pgettext("between the items of a list", ", ").join(items)


def language() -> str:
    """Return the code of the language in use, which is English unless the requested one has a translation."""
    requested = _requested_language.get() or os.environ.get("BETHEMODEL_LANG", "")
    return requested if requested in _translated_languages(LOCALES) else SOURCE_LANGUAGE


@contextlib.contextmanager
def using_language(code: str) -> Iterator[None]:
    """Use another language in this thread or task for the length of a block, as for one reader's page."""
    token = _requested_language.set(code)
    try:
        yield
    finally:
        _requested_language.reset(token)


@functools.cache
def _translated_languages(folder: Path) -> set[str]:
    return {path.stem for path in folder.glob("*.po")}


@functools.cache
def _translations(code: str) -> gettext.NullTranslations:
    """Load a language's catalogue. It is compiled in memory, so that there is no binary file to keep up to date."""
    if code == SOURCE_LANGUAGE:
        return gettext.NullTranslations()
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    with (LOCALES / f"{code}.po").open("rb") as file:
        write_mo(compiled, read_po(file))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)
